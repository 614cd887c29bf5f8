from . import absent

assert_python_ok = assert_python_failure = run_python_until_end = absent.Placeholder("subprocess")
make_script = spawn_python = assert_python_ok
