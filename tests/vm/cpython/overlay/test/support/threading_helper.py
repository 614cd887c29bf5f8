from . import absent, needs, unchanged

reap_threads = unchanged
start_threads = absent.Placeholder("threading")


def requires_working_threading():
    return needs("threading")
