"""Floating point: a fractal and numerical integration."""
import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def escape_time(cx: float, cy: float) -> int:
    x = y = 0.0
    for step in range(80):
        if x * x + y * y > 4:
            return step
        x, y = x * x - y * y + cx, 2 * x * y + cy
    return 80


def integrate(f: "Callable[[float], float]", low: float, high: float, slices: int) -> float:
    width = (high - low) / slices
    return sum(f(low + (i + 0.5) * width) for i in range(slices)) * width


print(sum(escape_time(x / 100 - 2, y / 100 - 1) for x in range(260) for y in range(200)))
print(round(integrate(lambda x: math.sin(x) ** 2 * math.exp(-x), 0, 10, 400000), 9))
