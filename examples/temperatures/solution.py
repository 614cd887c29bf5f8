readings = [float(word) for word in input().split()]
if readings:
    print("lowest:", min(readings))
    print("highest:", max(readings))
    print("mean:", sum(readings) / len(readings))
else:
    print("no readings")
