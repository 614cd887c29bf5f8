"""unittest's discovery, and assertLogs."""

import unittest

print(unittest.TestLoader().discover("."))
print(unittest.TestLoader().discover("pkg", top_level_dir=".").countTestCases())
for arguments in "-v", "discover -s plain -p check*.py -v", "discover pkg/inner *deep.py .":
    unittest.main(None, argv=["", *arguments.split()], testLoader=unittest.TestLoader(), exit=False)
unittest.main(None, argv=["", "test_top.Logs.test_found"])
