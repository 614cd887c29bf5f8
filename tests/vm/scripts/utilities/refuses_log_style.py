# unsupported: Formatter._style
import logging

logging.Formatter()._style._fmt = "%(name)s"
