readings = [float(word) for word in input().split()]
if readings:
    print("Lowest:", min(readings))
    print("Highest:", max(readings))
    print("Mean:", sum(readings) / len(readings))
else:
    print("no readings")
