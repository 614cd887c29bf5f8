"""Sorting numbers, strings and records, with and without keys."""
state = 1
records = []
for _ in range(120000):
    state = (state * 1103515245 + 12345) % 2147483648
    records.append((f"user{state % 50021}", state % 101, state / 7))
by_score = sorted(records, key=lambda record: (-record[1], record[0]))
records.sort()
weights = sorted((record[2] for record in records), reverse=True)
names = sorted({record[0] for record in records}, key=len)
print(by_score[0], records[0], weights[1000], len(names))
