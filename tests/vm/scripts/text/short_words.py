# Short strs are split, compared, hashed and recased a word at a time: try every length and offset.
text = "".join(map(chr, range(128)))
print(ascii(text.lower()), ascii(text.upper()), ascii(text.casefold()), ascii(text.split()))
for size in range(1, 20):
    word = "Az@[`{\x01qRsTuVwXyZ!~0"[:size]
    for gap in " ", "\t\n", "\x1c":
        for lead in range(0, 9, 2):
            first, second, *rest = (" " * lead + word + gap + word + gap + "tail" * lead).split()
            assert first == second == word and hash(first) == hash(second) == hash(word)
            assert first.upper() == word.upper() and hash(first.lower()) == hash(word.lower())
            assert {first: 1}[word] == 1 and first + "." == word + "." and not first < second
    different = [word[:at] + "#" + word[at + 1 :] for at in range(size)]
    print(word.lower(), word.upper(), hash(word), word in different, hash("é" * size))
    print(hash("Ā" * size), "Ā" * size == "Ā" * (size - 1) + "ā")
