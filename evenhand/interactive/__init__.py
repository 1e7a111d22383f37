"""Games that a person or a program takes part in: stepping, playing and sliders."""
