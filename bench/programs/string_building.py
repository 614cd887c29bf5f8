"""Appending to strings, one character at a time."""


def caesar(text: str, shift: int) -> str:
    result = ""
    for letter in text:
        if letter.isalpha():
            base = ord("A") if letter.isupper() else ord("a")
            result += chr((ord(letter) - base + shift) % 26 + base)
        else:
            result += letter
    return result


def run_lengths(text: str) -> str:
    result = ""
    count = 1
    for i in range(1, len(text) + 1):
        if i < len(text) and text[i] == text[i - 1]:
            count += 1
        else:
            result += text[i - 1] + str(count)
            count = 1
    return result


passage = "Three little kittens, all fuzzy and good, sleep soundly at noon. " * 1000
total = 0
for shift in range(10):
    total += len(run_lengths(caesar(passage, shift)))
print(total, sum(str(n) == str(n)[::-1] for n in range(200000)))
