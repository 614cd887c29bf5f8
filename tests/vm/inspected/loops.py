total = 0
for i in range(4):
    if i % 2 and i > 1 or i == 0:
        continue
    for j in "ab": total += 1
while total > 0:
    total -= 3
    if total < 0:
        break
else:
    print("never")
squares = {n: n * n
           for n in range(3)
           if n}
print(total,
      squares, sum(n for n in squares))
