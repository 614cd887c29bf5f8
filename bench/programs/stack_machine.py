"""A small interpreter: chains of string comparisons, append and pop."""


def run(program: "list[str | int]", rounds: int) -> int:
    stack: list[int] = []
    variables = {"total": 0}
    for i in range(rounds):
        variables["i"] = i
        for token in program:
            if token == "+":
                stack.append(stack.pop() + stack.pop())
            elif token == "*":
                stack.append(stack.pop() * stack.pop())
            elif token == "%":
                divisor = stack.pop()
                stack.append(stack.pop() % divisor)
            elif token == "store":
                variables["total"] = stack.pop()
            elif isinstance(token, int):
                stack.append(token)
            else:
                stack.append(variables[token])
    return variables["total"]


print(run(["i", "i", "*", "total", "+", 3, "*", 1000003, "%", "store"], 200000))
