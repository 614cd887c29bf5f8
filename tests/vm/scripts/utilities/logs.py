"""logging."""

import io
import logging
import sys

deep = logging.getLogger("app.db.pool")
deep.warning("with no handler: %s", 1)
deep.info("hidden")
app = logging.getLogger("app")
print(deep.parent, app.parent, app.getChild("db") is deep.parent, deep.hasHandlers())
logging.info("this adds a handler")
logging.error("%(a)s", {"a": [1]})
logging.basicConfig(level=logging.DEBUG)
logging.debug("still hidden")
FORMAT = "%(levelname)-8s|%(name)s|%(filename)s:%(lineno)d|%(funcName)s|%(module)s|%(message)s"
logging.basicConfig(level="INFO", stream=sys.stdout, format=FORMAT, force=True)


def work():
    try:
        {}["key"]
    except KeyError as error:
        deep.exception("failed\n")
        app.critical(error, exc_info=error)
    logging.log(25, "100%")


work()
stream = io.StringIO()
handler = logging.StreamHandler(stream)
handler.setFormatter(logging.Formatter("{asctime} {levelno:>3} {message} {user}", "-", "{"))
handler.addFilter(lambda record: record.levelno != logging.ERROR)
handler.addFilter(logging.Filter("app.db"))
app.addHandler(handler)
app.setLevel(logging.DEBUG)
app.propagate = False
for logger in deep, app:
    for method in logger.debug, logger.error, logger.fatal:
        method("%d", 5, extra={"user": "u"})
logging.disable(logging.WARNING)
deep.warning("hidden")
print(stream.getvalue(), handler, logging.root.handlers, deep, deep.isEnabledFor(40))
logging.disable(logging.NOTSET)

logging.addLevelName(5, "TRACE")
print([logging.getLevelName(level) for level in (5, "TRACE", 7, "x", "WARN")])
for level in "loud", None:
    try:
        app.setLevel(level)
    except Exception as error:
        print(repr(error))

logging.basicConfig(filename="log.txt", filemode="w", force=True)
logging.warning("é")
with open("log.txt") as file:
    print(file.read())
print(len(logging.Formatter("%(asctime)s").format(logging.LogRecord("", 1, "", 1, "", (), None))))
