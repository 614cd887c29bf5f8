import sys

print(sys.version_info, sys.version_info >= (3, 8), sys.float_info, sys.int_info, sys.hash_info)
print(sys.maxsize, sys.argv, sys.platform, sys.implementation.name, sys.getrecursionlimit(), sys)
print(sys.exc_info(), sys._getframe().f_code.co_name, sys.intern("a b"))
for action, argument in [
    (sys.setrecursionlimit, 0),
    (sys.setrecursionlimit, 1),
    (sys.set_int_max_str_digits, 5),
    (sys.intern, 1),
    (sys._getframe, 5),
    (sys.exit, (1, 2)),
    (sys.exit, None),
]:
    try:
        action(argument)
    except BaseException as error:
        print(repr(error), sys.exception() is error)
sys.excepthook = lambda kind, error, traceback: print("hook", kind, error, traceback.tb_lineno)
1 / 0
