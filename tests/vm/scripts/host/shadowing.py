import os
import random
import time

print([hasattr(module, "OWN") for module in (random, os, time)])
