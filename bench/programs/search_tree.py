"""A binary search tree made of objects."""


class Node:
    def __init__(self, key: int):
        self.key = key
        self.left: Node | None = None
        self.right: Node | None = None


class Tree:
    def __init__(self) -> None:
        self.root: Node | None = None
        self.size = 0

    def insert(self, key: int) -> None:
        self.root = self._insert(self.root, key)

    def _insert(self, node: "Node | None", key: int) -> Node:
        if node is None:
            self.size += 1
            return Node(key)
        if key < node.key:
            node.left = self._insert(node.left, key)
        elif key > node.key:
            node.right = self._insert(node.right, key)
        return node

    def __contains__(self, key: int) -> bool:
        node = self.root
        while node and node.key != key:
            node = node.left if key < node.key else node.right
        return node is not None


tree = Tree()
for i in range(80000):
    tree.insert(i * i * 7919 % 1000003)
print(tree.size, sum(key in tree for key in range(0, 1000003, 9)))
