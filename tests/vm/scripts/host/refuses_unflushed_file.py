# unsupported: not flushed
file = open("a", "w")
file.write("x")
print(open("a").read())
