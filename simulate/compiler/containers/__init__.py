"""The dicts, sets, tuples and deques that a function makes, as plain Python to be compiled.

Python never runs these classes, as it has its own. `_items` is the list that holds the contents.
"""
