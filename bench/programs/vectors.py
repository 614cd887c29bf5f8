"""Small classes with operators, properties and inheritance."""


class Vector:
    def __init__(self, x: float, y: float):
        self.x = x
        self.y = y

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, factor: float) -> "Vector":
        return Vector(self.x * factor, self.y * factor)

    @property
    def length(self) -> float:
        return (self.x * self.x + self.y * self.y) ** 0.5


class Particle:
    def __init__(self, position: Vector, velocity: Vector):
        self.position = position
        self.velocity = velocity

    def advance(self, dt: float) -> None:
        self.position = self.position + self.velocity * dt


class Falling(Particle):
    def advance(self, dt: float) -> None:
        self.velocity += Vector(0.0, -9.8) * dt
        super().advance(dt)


kinds = (Particle, Falling)
particles = [kinds[i % 2](Vector(i, 0.0), Vector(1.0, i / 10)) for i in range(100)]
travelled = 0.0
for _ in range(1800):
    for particle in particles:
        particle.advance(0.001)
        travelled += particle.position.length
print(round(travelled, 3))
