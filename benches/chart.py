"""Draws the best rate of each backend on each kernel, from the JSON of `cardtally bench`.

cardtally bench --format json | python3 benches/chart.py > docs/rates.svg
"""

import json
import math
import sys
from html import escape

LEFT, DECADE, ROW = 230, 110, 20
COLOURS = {"gpu": "#2f7ed8", "cpu": "#e8832b", "reference": "#8a8a8a"}


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    style = f'text-anchor="{anchor}" font-weight="{weight}"'
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def main() -> None:
    bench = json.load(sys.stdin)
    rates: dict[str, dict[tuple[str, str], float]] = {}
    for result in bench["results"]:
        name = backend = result["backend"]
        # On bridge scripts `reference` visits deals and the others classes.
        if backend == "formula" or (backend, result["kernel"]) == ("reference", "bridge-odds"):
            continue
        if backend == "gpu":
            name = "gpu, " + ", ".join(result["device"].split(", ")[-1 - result["software"] :])
        of_kernel = rates.setdefault(result["kernel"], {})
        best = max(of_kernel.get((backend, name), 0), result["layouts_per_second"])
        of_kernel[backend, name] = best

    powers = [math.log10(rate) for of_kernel in rates.values() for rate in of_kernel.values()]
    first, last = math.floor(min(powers)), math.ceil(max(powers))
    machine = bench["machine"]
    title = f"Layouts a second on {machine['processor']}, {machine['threads']} threads"
    marks, y = [text(10, 22, title, weight="bold")], 30
    for kernel, of_kernel in rates.items():
        y += ROW + 6
        marks.append(text(10, y, kernel, weight="bold"))
        for (backend, name), rate in of_kernel.items():
            y += ROW
            x = LEFT + DECADE * (math.log10(rate) - first)
            marks.append(text(LEFT - 10, y, name, "end"))
            marks.append(f'<circle cx="{x:.0f}" cy="{y - 4}" r="6" fill="{COLOURS[backend]}"/>')
            marks.append(text(x + 11, y, f"{rate:.1e}".replace("+0", "").replace("+", "")))
    grid = []
    for power in range(first, last + 1):
        x = LEFT + DECADE * (power - first)
        grid.append(f'<path d="M{x} 40V{y + 10}" stroke="#ddd"/>')
        grid.append(text(x, y + 26, f"1e{power}", "middle"))

    size = f'width="{LEFT + DECADE * (last - first) + 60}" height="{y + 38}"'
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    print(f'<rect {size} fill="white"/>', *grid, *marks, "</svg>", sep="\n")


if __name__ == "__main__":
    main()
