readings = [float(word) for word in input().split()]
mean = sum(readings) / len(readings)
print("lowest:", min(readings))
print("highest:", max(readings))
print("mean:", mean)
