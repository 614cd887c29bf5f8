readings = sorted(map(float, input("Temperatures: ").split()))
if not readings:
    print("no readings")
else:
    print(f"lowest: {readings[0]:g}")
    print(f"highest: {readings[-1]:g}")
    print(f"mean: {sum(readings) / len(readings):.3f}")
