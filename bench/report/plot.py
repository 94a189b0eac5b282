"""A plot as a small SVG of labelled bars, and as the words that stand in for it."""

from html import escape

from .parts import Plot, number

# In pixels. The reader's font is unknown, so a letter is given room enough for a wide one.
ROW, LETTER, LONGEST_BAR = 24, 8, 300


def in_words(plot: Plot) -> str:
    return f"{plot.title}. " + "; ".join(f"{label}: {number(value)}" for label, value in plot.bars) + "."


def as_svg(plot: Plot) -> str:
    height = ROW * (len(plot.bars) + 2)
    most = max(value for _, value in plot.bars)
    left = 16 + LETTER * max(len(label) for label, _ in plot.bars)
    width = max(left + LONGEST_BAR + 10 * LETTER, 20 + LETTER * len(plot.title))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img"'
        ' font-family="sans-serif" font-size="13">',
        f"<title>{escape(in_words(plot))}</title>",
        # A ground of its own, so that it can be read on a dark page too.
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="10" y="20" font-weight="bold">{escape(plot.title)}</text>',
    ]
    for row, (label, value) in enumerate(plot.bars):
        top = ROW * (row + 1) + 10
        length = max(round(LONGEST_BAR * value / most), 1) if most > 0 else 1
        lines.append(
            f'<text x="{left - 8}" y="{top + 13}" text-anchor="end">{escape(label)}</text>'
            f'<rect x="{left}" y="{top}" width="{length}" height="17" fill="#2b6cb0"/>'
            f'<text x="{left + length + 6}" y="{top + 13}">{number(value)}</text>'
        )
    return "\n".join([*lines, "</svg>", ""])
