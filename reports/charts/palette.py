"""The colours of every plot, which can be named without importing Matplotlib."""

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9")
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = COLOURS
INK, GREY, LINE, BAND = "#1d2733", "#5a6673", "#dfe3e8", "#e6f3ee"
DIVERGING = "PuOr"
"""The colour map for heat maps that are centred on fair."""
