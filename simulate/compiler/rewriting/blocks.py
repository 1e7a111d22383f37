"""Changes to Numba's blocks of a function, so that they mean what the Python did."""

import math
import operator
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from numba.core import ir, ir_utils, transforms
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.errors import ConstantInferenceError, TypingError
from numba.core.inline_closurecall import callee_ir_validator, inline_closure_call

from simulate.compiler.reach import is_ours

MOST_INLINED = 1000


def require(is_bound: bool) -> None:
    """Stands in compiled code for Python's test that a variable has a value."""


def whole_slice(items: object) -> None:
    """Stands in compiled code for `items[:]`."""


def prepare(body: Any, as_constant: Any, library: Any) -> None:
    """`as_constant` gives a global a form that has a type. `library` is `compiler.library`."""
    _inline_inner_functions(body)
    _drop_messages(body)
    body._definitions = ir_utils.build_definitions(body.blocks)
    _resolve_globals(body, as_constant, library)
    body._definitions = ir_utils.build_definitions(body.blocks)
    _rewrite_operators(body)
    _check_variables(body)
    body.blocks = transforms.canonicalize_cfg(body.blocks)
    body._definitions = ir_utils.build_definitions(body.blocks)


def fix_class_constants(body: Any, classes: list[Any]) -> None:
    """Write in what the arguments' classes settle, such as `referee.HAS_CARDS`.

    A branch that a game does not take is then dropped before it costs any time to compile.
    """
    for step in _assignments(body):
        if _is(step.value, "getattr") and step.value.attr.isupper():
            owner = _definition(body, step.value.value)
            cls = classes[owner.index] if isinstance(owner, ir.Arg) else None
            if type(constant := getattr(cls, step.value.attr, None)) in (bool, int):
                step.value = ir.Const(constant, step.loc)
    body._definitions = ir_utils.build_definitions(body.blocks)


def fix_constant_indices(body: Any) -> None:
    """Mark each index that is known, as a tuple's items may be of different types."""
    for step in _assignments(body):
        if _is(item := step.value, "getitem"):
            with suppress(ConstantInferenceError):
                index = body.infer_constant(item.index)
                step.value = ir.Expr.static_getitem(item.value, index, item.index, item.loc)


def _assignments(body: Any) -> Iterator[Any]:
    for _, block in sorted(body.blocks.items()):
        yield from list(block.find_insts(ir.Assign))


def _definition(body: Any, variable: Any) -> Any:
    return ir_utils.guard(ir_utils.get_definition, body, variable)


def _constant_in(body: Any, variable: Any) -> Any:
    source = _definition(body, variable)
    return source.value if isinstance(source, ir.Const | ir.Global | ir.FreeVar) else None


def _is(value: Any, op: str) -> bool:
    return isinstance(value, ir.Expr) and value.op == op


def _inline_inner_functions(body: Any) -> None:
    """Numba's own pass would also drop code that it takes for dead, and ignore named arguments."""
    waiting, inlined = list(body.blocks.items()), 0
    while waiting:
        _, block = waiting.pop()
        for place, step in enumerate(block.body):
            call: Any = getattr(step, "value", None)
            if _is(call, "call") and _is(inner := _definition(body, call.func), "make_function"):
                inlined += 1
                is_plain = not call.kws and len(call.args) == len(_parameters(inner.code))
                if not is_plain or inlined > MOST_INLINED:
                    raise TypingError("an inner function takes no defaults or names", step.loc)
                inline_closure_call(
                    body,
                    body.func_id.func.__globals__,
                    block,
                    place,
                    inner,
                    work_list=waiting,
                    callee_validator=callee_ir_validator,
                )
                break
    if inlined:
        ir_utils.remove_dels(body.blocks)
        for dead in compute_cfg_from_blocks(body.blocks).dead_nodes():
            del body.blocks[dead]
        body.blocks = ir_utils.rename_labels(body.blocks)
        ir_utils.fixup_var_define_in_scope(body.blocks)
        _drop_unused_functions(body)
    for step in _assignments(body):
        if _is(step.value, "make_function"):
            if step.value.closure or step.value.defaults:
                raise TypingError("Cannot capture the non-constant", step.loc)
            function = FunctionType(step.value.code, body.func_id.func.__globals__)
            step.value = ir.Global(function.__name__, function, step.loc)


def _parameters(code: Any) -> tuple[str, ...]:
    if code.co_kwonlyargcount or code.co_flags & 0b1100:  # Or `*` and `**`.
        raise TypingError("an inner function takes no defaults or names")
    return code.co_varnames[: code.co_argcount]  # type: ignore[no-any-return]


def _drop_unused_functions(body: Any) -> None:
    """Drop the inner functions that were inlined, and the tuples of what they captured."""
    body._definitions = ir_utils.build_definitions(body.blocks)
    values = [step.value for step in _assignments(body)]
    captured = [_definition(body, one.closure) for one in values if _is(one, "make_function")]

    def is_spare(value: Any) -> bool:
        meant = _definition(body, value) if isinstance(value, ir.Var) else value
        return _is(meant, "make_function") or any(meant is one for one in captured if one)

    spare = [step for step in _assignments(body) if is_spare(step.value)]
    while spare:
        steps = (step for block in body.blocks.values() for step in block.body)
        used = {one.name for step in steps for one in read_by(step)}
        unused = {id(step) for step in spare if step.target.name not in used}
        if not unused:
            break
        spare = [step for step in spare if id(step) not in unused]
        for block in body.blocks.values():
            block.body = [step for step in block.body if id(step) not in unused]


def _drop_messages(body: Any) -> None:
    """A block that raises need do nothing else, as Python plays the game again for the words."""
    for block in body.blocks.values():
        if isinstance(block.terminator, ir.Raise):
            block.body = [ir.StaticRaise(Exception, (), block.terminator.loc)]


def _resolve_globals(body: Any, as_constant: Any, library: Any) -> None:
    for step in _assignments(body):
        if _is(step.value, "getattr"):
            owner = _constant_in(body, step.value.value)
            if isinstance(owner, ModuleType) and is_ours(owner) and step.value.attr in vars(owner):
                name = step.value.attr
                step.value = ir.Global(name, vars(owner)[name], step.loc)
                body._definitions[step.target.name] = [
                    one.value for one in _assignments(body) if one.target.name == step.target.name
                ]
    _name_library_calls(body, library)
    as_lists = [
        _definition(body, one) for step in _assignments(body) for one in _as_lists(step.value)
    ]
    for step in _assignments(body):
        if isinstance(source := step.value, ir.Global | ir.FreeVar | ir.Const):
            if type(source.value) is int and not -(2**63) <= source.value < 2**63:
                raise TypingError("a constant passes 64 bits", step.loc)
            as_list = type(source.value) is list and any(source is one for one in as_lists)
            if isinstance(source, ir.Const) and not isinstance(source.value, tuple | frozenset):
                continue
            value = as_constant(source.value, as_list=as_list)
            if as_list and isinstance(value, tuple):
                raise TypingError("a global list can only be read", step.loc)
            if isinstance(source, ir.Const) and value != source.value:
                step.value = ir.Global("constant", value, step.loc)
            else:
                source.value = value


def _as_lists(value: Any) -> list[Any]:
    """The operands of an expression for which a tuple would not do as well as a list."""
    if _is(value, "getattr") and value.attr == "copy":
        return [value.value]
    is_operator = _is(value, "binop") and value.fn is not operator.contains
    return [value.lhs, value.rhs] if is_operator else []


def _meaning(body: Any, variable: Any) -> Any:
    """A constant, or an attribute of a module."""
    if _is(source := _definition(body, variable), "getattr"):
        owner = _meaning(body, source.value)
        return getattr(owner, source.attr, None) if isinstance(owner, ModuleType) else None
    return _constant_in(body, variable)


def _name_library_calls(body: Any, library: Any) -> None:
    """Put our own in place of calls that make an empty container, and of those of `itertools`."""
    for block in body.blocks.values():
        for step in list(block.find_insts(ir.Assign)):
            if not _is(call := step.value, "call") or call.vararg:
                continue
            given = [_meaning(body, one) for one in (*call.args, *(one for _, one in call.kws))]
            function = _meaning(body, call.func)
            if kind := library.empty_container(function, given):
                step.value = ir.Expr("build_empty", step.loc, items=[], kind=kind)
            elif own := library.our_form(function, given, [name for name, _ in call.kws]):
                load, step.value = _call(block, own, call.args, step.loc)
                step.value.kws = call.kws
                block.body.insert(
                    next(at for at, one in enumerate(block.body) if one is step), load
                )
            else:
                continue
            _drop_if_unused(body, [call.func, *call.args])


def _drop_if_unused(body: Any, variables: list[Any]) -> None:
    """Numba would have to find a type even for a global that nothing reads any more."""
    used = {
        one.name for block in body.blocks.values() for step in block.body for one in read_by(step)
    }
    unused = {one.name for one in variables if one.is_temp} - used
    for step in _assignments(body):
        if step.target.name in unused:
            step.value = ir.Const(None, step.loc)


def _call(block: Any, function: Any, argument: Any, loc: Any) -> tuple[Any, Any]:
    """The step that loads a function, and a call of it."""
    callee = block.scope.make_temp(loc)
    load = ir.Assign(ir.Global(function.__name__, function, loc), callee, loc)
    return load, ir.Expr.call(callee, argument, (), loc)


def _rewrite_operators(body: Any) -> None:
    for block in body.blocks.values():
        for step in list(block.find_insts(ir.Assign)):
            value = step.value
            if _is(value, "getitem") and _is_whole_slice(body, value.index):
                load, step.value = _call(block, whole_slice, [value.value], step.loc)
            elif _is(value, "binop") and value.fn is operator.pow and _is_negated(body, value.rhs):
                # `2 ** -rank` is a float, though both are whole numbers.
                load, step.value = _call(block, math.pow, [value.lhs, value.rhs], step.loc)
            else:
                continue
            block.body.insert(next(at for at, one in enumerate(block.body) if one is step), load)


def _is_whole_slice(body: Any, index: Any) -> bool:
    call = _definition(body, index)
    if isinstance(call, ir.Const):
        return bool(isinstance(call.value, slice) and call.value == slice(None))
    if not _is(call, "call") or _constant_in(body, call.func) is not slice:
        return False
    bounds = (_definition(body, bound) for bound in call.args)
    return all(isinstance(one, ir.Const) and one.value is None for one in bounds)


def _is_negated(body: Any, number: Any) -> bool:
    if isinstance(known := _constant_in(body, number), int):
        return known < 0
    source = _definition(body, number)
    return _is(source, "unary") and source.fn is operator.neg


def read_by(step: Any) -> list[Any]:
    if not isinstance(step, ir.Assign):
        return step.list_vars()  # type: ignore[no-any-return]
    if isinstance(step.value, ir.Var):
        return [step.value]
    return step.value.list_vars() if isinstance(step.value, ir.Inst) else []


def _surely_bound(body: Any) -> dict[int, set[str]]:
    """For each block, the variables that have a value on every path to it."""
    graph = compute_cfg_from_blocks(body.blocks)
    binds = {
        label: {step.target.name for step in block.find_insts(ir.Assign)}
        for label, block in body.blocks.items()
    }
    bound, waiting = {graph.entry_point(): set[str]()}, [graph.entry_point()]
    while waiting:
        label = waiting.pop()
        after = bound[label] | binds[label]
        for later, _ in graph.successors(label):
            if later not in bound or not bound[later] <= after:
                bound[later] = bound.get(later, after) & after
                waiting.append(later)
    return bound


def _check_variables(body: Any) -> None:
    """Give each variable that may be read before it is assigned a flag, and test that first."""
    doubtful: dict[int, list[str]] = {}
    for label, bound in _surely_bound(body).items():
        for step in body.blocks[label].body:
            for name in (one.name for one in read_by(step)):
                if name not in bound and not name.startswith("$"):
                    doubtful.setdefault(id(step), []).append(name)
            if isinstance(step, ir.Assign):
                bound.add(step.target.name)
    first = body.blocks[min(body.blocks)]
    names = sorted({name for some in doubtful.values() for name in some})
    flags = {name: first.scope.redefine(f"{name}.bound", first.loc) for name in names}
    for block in body.blocks.values() if flags else ():
        steps = []
        if block is first:
            steps = [ir.Assign(ir.Const(False, one.loc), one, one.loc) for one in flags.values()]
        for step in block.body:
            for name in doubtful.get(id(step), ()):
                load, call = _call(block, require, [flags[name]], step.loc)
                steps += [load, ir.Assign(call, block.scope.make_temp(step.loc), step.loc)]
            steps.append(step)
            if isinstance(step, ir.Assign) and (flag := flags.get(step.target.name)):
                steps.append(ir.Assign(ir.Const(True, step.loc), flag, step.loc))
        block.body = steps
