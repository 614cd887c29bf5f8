"""f-strings, str.format and %."""
length = 0
for i in range(100000):
    price = i * 0.37
    line = f"{i:>6} | {price:10.2f} | {'even' if i % 2 == 0 else 'odd':<5}|"
    other = "{} costs {:.1f} ({:05d})".format("item", price, i)
    last = "%d:%s:%x" % (i, price, i)
    length += len(line) + len(other) + len(last)
print(length)
