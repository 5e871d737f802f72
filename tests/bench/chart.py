"""The chart of `docs/performance.md`."""

SERVERS = ("Samedeal", "boardgame.io", "Colyseus")
PANELS = (
    ("moves per CPU second", "Moves per CPU second (more is better)", "{:,.0f}"),
    ("move to rival, p99", "Move to rival, p99 (less is better)", "{:.1f} ms"),
)
LONGEST_BAR = 190


def draw(figures):
    parts = ['<rect width="780" height="140" rx="8" fill="#faf7f0"/>']
    for panel, (figure, title, style) in enumerate(PANELS):
        left = 16 + 390 * panel
        values = [figures[f"{server}: {figure}"] for server in SERVERS]
        parts.append(f'<text x="{left}" y="28" font-weight="bold">{title}</text>')
        for row, (server, value) in enumerate(zip(SERVERS, values, strict=True)):
            top, width = 44 + 30 * row, max(2, round(LONGEST_BAR * value / max(values)))
            colour = "#a9b1ae" if row else "#0f6b5c"
            parts += (
                f'<text x="{left}" y="{top + 15}">{server}</text>',
                f'<rect x="{left + 100}" y="{top}" width="{width}" height="20" fill="{colour}"/>',
                f'<text x="{left + 106 + width}" y="{top + 15}">{style.format(value)}</text>',
            )
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 780 140" width="780" '
        'font-family="sans-serif" font-size="13" fill="#1d2725">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])
