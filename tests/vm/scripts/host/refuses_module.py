# unsupported: the module 'not_installed_here'
try:
    import not_installed_here
except ImportError:
    pass
