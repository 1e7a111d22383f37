"""One file a command, each with a function `command`. They load nothing heavy until run."""
