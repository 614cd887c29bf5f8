"""Counter, defaultdict, slices and string methods."""
from collections import Counter, defaultdict

syllables = ["ka", "ro", "Mi", "tes", "lu", "an", "SO", "ve"]
words = [syllables[i % 8] + syllables[i * i % 7] + syllables[i // 9 % 8] for i in range(150000)]
text = " ".join(words)
anagrams = defaultdict(list)
for word in text.lower().split():
    anagrams["".join(sorted(word))].append(word)
triples = Counter(text[i : i + 3] for i in range(len(text) - 2))
print(len(anagrams), triples.most_common(2), sum(w.startswith("ka") for w in words))
