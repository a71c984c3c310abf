"""Draws a table of readers, their accuracy and their CPU time as an SVG scatter plot."""

import math
from html import escape

from context import Table

WIDTH, HEIGHT, LABEL_WIDTH = 680, 360, 80
LEFT, RIGHT, TOP, BOTTOM = 60, 650, 40, 310
OURS, THEIRS, GRID = "#0b62d6", "#555", "#e4e4e4"


def label(x: float, y: float, text: str, anchor: str = "middle", colour: str = THEIRS) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(text)}</text>'


def scatter(table: Table) -> str:
    """Time is on a logarithmic scale. Rows without a score are left out."""
    points = [(name, float(score), float(ms)) for name, score, ms in table.rows if score != "-"]
    times = [ms for _, _, ms in points] or [1]
    least, most = math.log10(min(times) / 1.5), math.log10(max(times) * 1.5)
    floor = 5 * math.floor(min((score for _, score, _ in points), default=0) / 5 - 0.2)

    def across(ms: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(ms) - least) / (most - least)

    def down(score: float) -> float:
        return TOP + (BOTTOM - TOP) * (100 - score) / (100 - floor)

    parts = [label(WIDTH / 2, 22, table.title), label(LEFT - 8, 22, table.header[1], "end")]
    parts.append(label(WIDTH / 2, HEIGHT - 10, table.header[2]))
    for tick in range(floor, 101, 5):
        parts.append(f'<path d="M{LEFT} {down(tick):.0f}H{RIGHT}" stroke="{GRID}"/>')
        parts.append(label(LEFT - 8, down(tick) + 4, str(tick), "end"))
    for tick in (step * 10**power for power in range(6) for step in (1, 2, 5)):
        if LEFT <= across(tick) <= RIGHT:
            parts.append(f'<path d="M{across(tick):.0f} {TOP}V{BOTTOM}" stroke="{GRID}"/>')
            parts.append(label(across(tick), BOTTOM + 16, f"{tick:,}"))
    last = -math.inf
    for name, score, ms in sorted(points, key=lambda point: point[2]):
        x, y, colour = across(ms), down(score), OURS if name.startswith("ocr") else THEIRS
        parts.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="5" fill="{colour}"/>')
        anchor, above = "end" if x > WIDTH * 0.8 else "middle", x - last > LABEL_WIDTH
        last = x
        parts.append(label(x, y + (-11 if above else 21), name, anchor, colour))
    frame = (
        f'viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" font-family="sans-serif" font-size="13"'
    )
    ground = '<rect width="100%" height="100%" fill="white"/>'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>'
    return "\n".join([head, ground, *parts, "</svg>\n"])
