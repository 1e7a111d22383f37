"""What operators, built-ins and attributes do in compiled code. Importing a module registers it."""

from simulate.compiler.operations import (  # noqa: F401
    arithmetic,
    comparisons,
    everyday,
    fields,
    mathematics,
    places,
    primitives,
    rows,
    sequences,
    vectors,
)
