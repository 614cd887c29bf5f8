export const EXAMPLES = {
  "Greeting": {
    code: `name = input("Your name? ")
print(f"Hello, {name}!")
`,
    stdin: "Ada\n",
    tests: [{ stdin: "Ada\n", expected: "Your name? Hello, Ada!\n" }],
  },
  "A bug to trace": {
    code: `def average(scores):
    total = 0
    for score in scores:
        total += score
    return total / len(scores)


classes = {"red": [70, 90], "blue": []}
for name, scores in classes.items():
    print(name, average(scores))
`,
    stdin: "",
    tests: [{ stdin: "", expected: "red 80.0\nblue 0\n" }],
  },
  "A slow loop to profile": {
    code: `def is_prime(n):
    for divisor in range(2, n):
        if n % divisor == 0:
            return False
    return n > 1


if __name__ == "__main__":
    print(sum(is_prime(n) for n in range(3000)))
`,
    stdin: "",
    tests: [{ call: "is_prime(97)", returns: "True" }, { call: "is_prime(1)", returns: "False" }],
  },
};
