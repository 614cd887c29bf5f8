from . import absent, needs, unchanged

reap_threads = unchanged
start_threads = join_thread = absent.Placeholder("threading")


def requires_working_threading(*, module=False):
    return needs("threading")
