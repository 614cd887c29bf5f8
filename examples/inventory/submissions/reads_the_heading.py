class Inventory:
    def __init__(self) -> None:
        self.items: dict[str, int] = {}

    def count(self, item: str) -> int:
        return self.items.get(item, 0)

    def add(self, item: str, amount: int) -> None:
        self.items[item] = self.count(item) + amount

    def remove(self, item: str, amount: int) -> None:
        if self.count(item) < amount:
            raise ValueError(item)
        self.add(item, -amount)

    def load(self, path: str) -> None:
        with open(path) as file:
            for line in file:
                item, amount = line.split(",")
                self.add(item, int(amount))
