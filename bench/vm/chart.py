"""Draws each program's CPU time, relative to CPython's, as SVG."""

from html import escape

LEFT, UNIT, ROW, TOP = 130, 380, 17, 44
LONGEST = 1.3  # a mark past this is drawn at the edge
COLOURS = ["#17805a", "#d9822b", "#7b5ea7", "#3b7dd8"]


def place(ratio: float) -> float:
    return round(LEFT + UNIT * min(ratio, LONGEST), 1)


def chart(names: list[str], rows: dict[str, list[float | None]], baseline: str) -> str:
    """The first of `names` has bars, and the others dots."""
    width, bottom = place(LONGEST) + 20, TOP + ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 40}" '
        f'width="{width}" font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{bottom + 40}" fill="white"/>',
        f'<text x="{LEFT}" y="{bottom + 32}">CPU time relative to {escape(baseline)}; '
        "less is better</text>",
    ]
    for at, (name, colour) in enumerate(zip(names, COLOURS, strict=False)):
        mark = "●" if at else "■"
        parts.append(
            f'<text x="{LEFT + 120 * at}" y="22" fill="{colour}">{mark} {escape(name)}</text>'
        )
    for tick, label in (0, "0"), (0.25, "0.25"), (0.5, "0.5"), (1, "1"), (LONGEST, "more"):
        x, shade = place(tick), "#333" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{x} {TOP - 6}V{bottom}" stroke="{shade}"/>')
        parts.append(f'<text x="{x}" y="{bottom + 14}" text-anchor="middle">{label}</text>')
    for at, (program, ratios) in enumerate(rows.items()):
        y = TOP + ROW * at
        parts.append(
            f'<text x="{LEFT - 8}" y="{y + 10}" text-anchor="end">{escape(program)}</text>'
        )
        for which, (ratio, colour) in enumerate(zip(ratios, COLOURS, strict=False)):
            if ratio and which:
                parts.append(f'<circle cx="{place(ratio)}" cy="{y + 6}" r="3.5" fill="{colour}"/>')
            elif ratio:
                parts.append(f'<path d="M{LEFT} {y}H{place(ratio)}v12H{LEFT}z" fill="{colour}"/>')
    return "\n".join([*parts, "</svg>\n"])
