import csv
from collections import Counter


class Inventory:
    def __init__(self) -> None:
        self.amounts: Counter[str] = Counter()

    def count(self, item: str) -> int:
        return self.amounts[item]

    def add(self, item: str, amount: int) -> None:
        self.amounts[item] += amount

    def remove(self, item: str, amount: int) -> None:
        if amount > self.amounts[item]:
            raise ValueError(f"not enough of {item}")
        self.amounts[item] -= amount

    def load(self, path: str) -> None:
        with open(path, newline="") as file:
            for row in csv.DictReader(file):
                self.add(row["item"], int(row["amount"]))
