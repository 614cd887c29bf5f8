# unsupported: os.fork
import os

hasattr(os, "fork")
