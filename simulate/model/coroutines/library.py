"""What Python's own functions, methods and operators give, found by calling them on samples."""

import builtins
import copy
import itertools
import math
from collections import Counter, abc
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from simulate.model.coroutines.shapes import as_collection, is_known, item_of
from simulate.model.coroutines.values import (
    FRACTION,
    MIXED,
    NEVER,
    NONE,
    NOTHING,
    PUBLIC,
    TRUTH,
    WHOLE,
    Closure,
    Locals,
    Many,
    Parts,
    Secrets,
    Value,
    constant,
    either,
    indirect,
    is_none,
    many,
    opened,
    tuple_of,
)

Invoke = Callable[[Value, list[Value]], Value]
"""What a function that is given as an argument returns."""

# Only these are called, as they change nothing but their arguments.
MODULES = {"math", "itertools", "collections", "operator", "functools", "heapq", "bisect"}
MODULES |= {"statistics", "copy"}
BUILT_INS = "abs all any bool dict divmod enumerate filter float frozenset int isinstance iter len"
BUILT_INS += " list map max min next pow range reversed round set sorted sum tuple zip"
PURE = [getattr(builtins, name) for name in BUILT_INS.split()]
TYPES = (list, tuple, dict, Counter, set, frozenset, int, float, range)
# What these give does not depend on what they are given.
RESULTS: dict[Any, Any] = dict.fromkeys((len, int, math.floor, math.ceil, math.trunc), WHOLE)
_TESTS: tuple[Any, ...] = (bool, any, all, isinstance, math.isnan, math.isinf)
RESULTS |= dict.fromkeys(_TESTS, TRUTH)
RESULTS |= {float: FRACTION, math.sqrt: FRACTION}
# These read their arguments at once. Any other iterator reads them as it goes.
EAGER: tuple[Any, ...] = (itertools.product, itertools.permutations, itertools.combinations)
EAGER += (itertools.combinations_with_replacement,)
SMALL, TRIALS = 12, 4


class Outcome(NamedTuple):
    result: Value
    changes: Sequence[tuple[Value, Value]] = ()
    """Each collection that the call changed, and one of what was added to it."""


def unchanged(collection: Value) -> list[tuple[Value, Value]]:
    """A change that adds nothing."""
    likeness = as_collection(collection)
    return [(collection, likeness.with_inner([NOTHING] * len(likeness.inner)))]


def is_pure(function: Any) -> bool:
    owners = (getattr(function, name, None) for name in ("__objclass__", "__self__"))
    module = getattr(function, "__module__", None)
    is_listed = any(one is other for one in (function, *owners) for other in (*PURE, *TYPES))
    return is_listed or (isinstance(module, str) and module.lstrip("_") in MODULES)


def called(function: Any, given: list[Value], named: Locals, invoke: Invoke) -> Outcome:
    values = [*given, *named.values()]
    secrets = PUBLIC.union(*(value.contents for value in values))
    if any(value.kind is NEVER for value in values):
        return Outcome(NOTHING)
    if function in (len, bool) and given:  # All can see how many cards a pile has.
        return Outcome(Value(RESULTS[function], given[0].secrets))
    if function in RESULTS:
        return Outcome(Value(RESULTS[function], secrets))
    if function is range:
        return Outcome(many(range, Value(WHOLE)))
    if given and function in (min, max, next):
        best = either(*given) if given[1:] and function is not next else item_of(given[0])
        for key in [named["key"]] if "key" in named else ():
            secrets |= indirect(invoke(key, [best]).known)
        others = given[1:] if function is next else [named.get("default", NOTHING)]
        return Outcome(either(best, *others).tainted(secrets))
    trials = [_Trial(number, values, invoke) for number in range(TRIALS)]
    outcomes = [found for trial in trials if (found := trial.call(function, given, named))]
    if not outcomes:
        # Given only None or an empty list, the rules will have tested for that.
        is_void = any(one.kind is NEVER or is_none(one) for v in values for one in v.within())
        return Outcome(NOTHING if is_void else Value(None, secrets))
    result = either(*(outcome.result for outcome in outcomes))
    if getattr(function, "__module__", "") == "statistics" and result.kind is WHOLE:
        result = Value(MIXED)  # An average of whole numbers is whole only by chance.
    added: dict[Value, Value] = {}
    for collection, after in (change for outcome in outcomes for change in outcome.changes):
        added[collection] = either(added.get(collection, NOTHING), after)
    changes = list(added.items())
    if not isinstance(result.kind, Many):
        return Outcome(result.tainted(secrets), changes)
    sources = [one for one in map(as_collection, values) if isinstance(one.kind, Many)]
    if result.kind.item.kind is NEVER and all(one.kind.item.kind is not NEVER for one in sources):
        # As with `a - b` of two sets, the samples may have left nothing where play will.
        alike = [one for one in sources if one.kind.cls is result.kind.cls]
        inner = alike[0].inner if alike else [Value(None, secrets)] * len(result.inner)
        result = result.with_inner(inner) if sources else result
    if result.kind.cls in (set, frozenset):
        result = result.but(is_reordered=any(one.kind.is_reordered for one in sources))
    if result.kind.cls is Iterator and function not in EAGER:
        result = result.but(is_live=function in ENDLESS or any(map(_may_change, values)))
    if result.kind.cls in (list, tuple, Iterator):  # Its length tells nothing of its items.
        secrets = PUBLIC.union(*(one.secrets for one in values), *(one.secrets for one in trials))
    return Outcome(result.tainted(secrets), changes)


ENDLESS = (itertools.count, itertools.cycle, itertools.repeat)


def method_called(name: str, given: list[Value], named: Locals, invoke: Invoke) -> Outcome:
    """A method of a list, dict, set, tuple or number, which is the first thing `given`."""
    receiver, others = as_collection(given[0]), given[1:]
    kind, secrets = receiver.kind, PUBLIC.union(*(value.contents for value in given))
    if not isinstance(kind, Many):
        function = getattr(float if kind in (FRACTION, MIXED) else int, name, None)
        return called(function, given, named, invoke) if function else Outcome(Value(None, secrets))
    # These look for a key or an item, which a sample would not be found to have.
    touched = unchanged(given[0])
    if name in ("index", "count"):
        return Outcome(Value(WHOLE, secrets))
    if name in ("remove", "discard") or (name == "pop" and others and not kind.entry):
        return Outcome(kind.item.tainted(secrets) if name == "pop" else NONE, touched)
    if kind.entry and others and name in ("get", "pop", "setdefault"):
        found = either(kind.entry, *(others[1:] or [NONE] * (name != "pop")))
        added = receiver.but(item=others[0], entry=others[1] if others[1:] else NONE)
        changes = {"get": [], "pop": touched, "setdefault": [(given[0], added)]}[name]
        return Outcome(found.tainted(receiver.secrets | others[0].known), changes)
    cls = kind.cls if kind.cls in TYPES else dict if kind.entry else list
    if not hasattr(cls, name):
        return Outcome(Value(None, secrets))
    outcome = called(getattr(cls, name), given, named, invoke)
    return outcome._replace(changes=outcome.changes or touched * is_none(outcome.result))


def _may_change(value: Value) -> bool:
    kind = value.kind
    is_function = isinstance(kind, Closure) or callable(getattr(kind, "value", None))
    is_live = (value.is_place and not kind.frozen) or getattr(kind, "is_live", False)
    return bool(is_function or is_live or value.is_mutable or any(map(_may_change, value.inner)))


class _Whole(int):
    """A sample of a whole number, or of anything that the library would not look into."""

    def __deepcopy__(self, memo: object) -> int:
        return self


class _Trial:
    """One call on samples. Each sample is told from the rest by its `id`."""

    def __init__(self, number: int, values: list[Value], invoke: Invoke) -> None:
        self._number, self._invoke = number, invoke
        self._samples: dict[int, tuple[Any, Value]] = {}
        self._counter = itertools.count(1)
        literals = [value.literal or 0 for value in values if abs(value.literal or 0) <= SMALL]
        self._size = max([3, *literals]) + number % 2
        self._is_vague = not all(map(is_known, values))
        self._inputs = PUBLIC.union(*(value.contents for value in values))
        self.secrets: Secrets = PUBLIC
        """Those that the functions among its arguments looked at."""

    def call(self, function: Any, given: list[Value], named: Locals) -> Outcome | None:
        with suppress(ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            arguments = [self._sample(value) for value in given]
            keywords = {name: self._sample(value) for name, value in named.items()}
            collections = [one for one in arguments if isinstance(one, list | set | dict)]
            before = list(map(copy.copy, collections))
            found = function(*arguments, **keywords)
            if function is enumerate:  # Its numbers owe nothing to its items.
                self._inputs, self._is_vague = PUBLIC, False
            changes = [
                (self._samples[id(now)][1], self._contents(now, _things_in(was)))
                for now, was in zip(collections, before, strict=True)
                if now != was
            ]
            return Outcome(self._value(found), changes)
        return None

    def _sample(self, value: Value) -> Any:
        variants = value.variants or (value,)
        one = variants[(self._number + next(self._counter) * (self._number > 1)) % len(variants)]
        kind = one.kind
        if isinstance(kind, Closure) or (
            callable(getattr(kind, "value", 0)) and opened(one) == one
        ):
            return self._function(one)
        if is_none(one):
            return None
        if isinstance(opened(one).kind, Parts):
            sample: Any = tuple([self._sample(part) for part in opened(one).inner])
        elif isinstance(collection := as_collection(one).kind, Many):
            sample = self._collection(collection)
        elif kind is FRACTION or (kind is MIXED and self._number % 2):
            sample = next(self._counter) + 0.5
        else:
            is_small = one.literal is not None and abs(one.literal) <= SMALL
            sample = _Whole(one.literal if is_small else next(self._counter) % SMALL + self._number)
        self._samples[id(sample)] = sample, one
        return sample

    def _collection(self, kind: Many) -> Any:
        is_empty = kind.item.kind is NEVER or (self._number == TRIALS - 1)
        size = 0 if is_empty else 2 if kind.item.inner and self._size <= 4 else self._size
        items = [self._sample(kind.item) for _ in range(size + (size == 2))]
        if kind.entry:
            entries = {item: self._sample(kind.entry) for item in items}
            return Counter(entries) if kind.cls is Counter else entries
        if kind.cls is Iterator:
            return iter(items)
        return kind.cls(items) if kind.cls in (tuple, set, frozenset) else items

    def _function(self, function: Value) -> Any:
        def stand_in(*samples: Any) -> Any:
            result = self._invoke(function, list(map(self._value, samples)))
            self.secrets |= indirect(result.known)
            return self._sample(result)

        return stand_in

    def _value(self, thing: Any) -> Value:
        if id(thing) in self._samples and thing != ():
            return self._samples[id(thing)][1]
        if isinstance(thing, int | float):
            return Value(None if self._is_vague else constant(thing).kind, self._inputs)
        if isinstance(thing, tuple):
            return tuple_of(map(self._value, thing))
        if type(thing) in (list, set, frozenset, dict, Counter):
            return self._contents(thing)
        if isinstance(thing, abc.Iterator | abc.KeysView | abc.ValuesView | abc.ItemsView):
            items = map(self._value, itertools.islice(thing, 4 * SMALL))
            return many(Iterator, either(*items))
        return NONE if thing is None else Value(None, self._inputs)

    def _contents(self, collection: Any, but: Collection[int] = ()) -> Value:
        def joined(things: list[Any]) -> Value:
            things = [one for one in things if id(one) not in but]
            found = either(*map(self._value, things))
            lists = [id(one) for one in things if isinstance(one, list | set | dict)]
            return shared(found) if len(set(lists)) < len(lists) else found

        entry = joined(list(collection.values())) if isinstance(collection, dict) else None
        return many(type(collection), joined(list(collection)), entry)


def _things_in(collection: Any) -> set[int]:
    return set(map(id, [*collection, *getattr(collection, "values", list)()]))


def shared(value: Value) -> Value:
    """An item that its collection may hold more than once."""
    return value.changed(lambda one: one.but(is_shared=True) if one.is_mutable else one)
