"""What operators, built-ins and attributes do in compiled code. Importing a module registers it."""

from simulate.compiler.operations import (  # noqa: F401
    arithmetic,
    comparisons,
    containers,
    enums,
    everyday,
    fields,
    lists,
    mathematics,
    places,
    primitives,
    records,
    rows,
    sequences,
    slots,
    tuples,
    vectors,
)
