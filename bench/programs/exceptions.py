"""Raising and catching, from built-ins and from Python."""


class Overdrawn(Exception):
    pass


def withdraw(balance: int, amount: int) -> int:
    if amount > balance:
        raise Overdrawn(f"short by {amount - balance}")
    return balance - amount


fields = ["12", "x", "7", "", "40"]
prices = {7: 1, 12: 2}
failures = 0
for i in range(300000):
    try:
        amount = int(fields[i % 5])
        withdraw(20, amount)
        failures -= prices[amount + i % 2]
    except ValueError:
        failures += 1
    except (Overdrawn, KeyError) as error:
        failures += len(error.args)
    finally:
        failures += 1
print(failures)
