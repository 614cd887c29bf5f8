import contextlib
import os

from . import absent

TESTFN = "@test_tmp"
EnvironmentVarGuard = absent.Placeholder("os.putenv")
temp_dir = absent.Placeholder("tempfile")
temp_cwd = absent.Placeholder("os.chdir")


def unlink(filename):
    with contextlib.suppress(FileNotFoundError):
        os.unlink(filename)


def create_empty_file(filename):
    open(filename, "w").close()
