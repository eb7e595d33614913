"""Names the nearest colour of a fixed palette."""

from swatchbook.palettes import BASIC_PALETTE


def nearest(rgb):
    """Return the name of the palette's closest colour."""
    distances = {name: sum((a - b) ** 2 for a, b in zip(rgb, other)) for name, other in BASIC_PALETTE.items()}
    return min(distances, key=distances.get)
