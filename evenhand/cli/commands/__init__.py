"""A file has a function `command`, named after the file, or several in a dict `COMMANDS`.

They are apart from their studies, and load nothing heavy until run, so that `--help` is instant.
"""
