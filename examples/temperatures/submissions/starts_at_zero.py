words = input().split()
lowest, highest, total = 1000.0, 0.0, 0.0
for word in words:
    lowest = min(lowest, float(word))
    highest = max(highest, float(word))
    total += float(word)
if words:
    print("lowest:", lowest)
    print("highest:", highest)
    print("mean:", total / len(words))
else:
    print("no readings")
