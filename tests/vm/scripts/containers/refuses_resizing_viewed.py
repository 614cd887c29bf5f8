# unsupported: resizing an array that has a memoryview
from array import array

numbers = array("i", [1, 2])
view = memoryview(numbers)
del numbers[:]
