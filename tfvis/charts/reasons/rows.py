"""Going, once the live page has left it."""

SHORTEST_SCALE = 3.0
MOST_CORRECTIONS = 4
HIDDEN = "▢"
