"""A world's map as a small SVG, for the gallery and for notebooks."""

import math
from html import escape
from itertools import groupby

from gridlab.plot import palette
from gridlab.worlds.kinds import kinds
from gridlab.worlds.world import World

CELL = 32
"""Pixels, until the picture would be wider or higher than `SIDE`."""
SIDE = 560
MOST_ACROSS = 200
"""Of a larger map, only every so-manyth row and column is drawn."""


def thumbnail(world: World) -> str:
    """Return the map in the tiles' colours, with their glyphs where those can be seen."""
    stride = -(-max(world.width, world.height) // MOST_ACROSS)
    rows = [row[::stride] for row in world.map[::stride]]
    width, height = len(rows[0]), len(rows)
    size = min(CELL, SIDE / max(width, height))
    looks = {letter: palette.LOOKS[kind] for letter, kind in kinds(world).items()}
    shapes = []
    for y, row in enumerate(rows):
        x = 0
        for letter, cells in groupby(row):
            look, length = looks[letter], len(list(cells))
            shapes.append(
                f'<path d="M{x} {y}h{length}v1h-{length}z" fill="{look.colour}" '
                'shape-rendering="crispEdges"/>'
            )
            if look.glyph and size >= 12 and not world.tiles[letter].wall:
                dx, dy = world.tiles[letter].wind if look is palette.LOOKS["wind"] else (1, 0)
                pose = f"rotate({math.degrees(math.atan2(-dy, dx)):g}) scale(.028)"
                shapes += [
                    f'<path d="{look.glyph}" fill="#fff" '
                    f'transform="translate({x + i + 0.5} {y + 0.5}) {pose}"/>'
                    for i in range(length)
                ]
            x += length
    if size >= 12:
        lines = [f"M{x} 0V{height}" for x in range(width)] + [
            f"M0 {y}H{width}" for y in range(height)
        ]
        shapes.append(f'<path d="{"".join(lines)}" stroke="#fff" stroke-width=".04" opacity=".6"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width * size:.0f}" height="{height * size:.0f}">'
        f"<title>{escape(world.name)}</title>{''.join(shapes)}</svg>"
    )
