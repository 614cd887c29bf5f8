import circle_a

try:
    circle_a.A
except AttributeError as error:
    print(error)
from circle_a import A
