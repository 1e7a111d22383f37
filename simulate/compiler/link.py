"""Joining the functions' LLVM texts into one module, and optimising that once."""

import gc
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import TypingError
from numba.core.runtime import rtsys

from simulate.compiler import runtime
from simulate.compiler.cache import ObjectCode
from simulate.compiler.machine import ENTRY, SUCCESSOR, target_machine
from simulate.compiler.operations.kinds import type_of
from simulate.compiler.operations.loading import load_basics
from simulate.compiler.pipeline import ADDRESS
from simulate.compiler.refusals import CannotCompile, explain
from simulate.compiler.units import Build, Unit, keep, reached_from
from simulate.records.raw import whole
from simulate.records.shapes import Shape

BIG = 5000  # Lines of LLVM text, beside which a call costs nothing.
CALL = re.compile(r'call i32 @"?function\.(\w+)')
FRAMES = 10_000  # Numba takes about 30 for each call that it follows.


def build(function: Any, shapes: Sequence[Shape], toolchain: str, *, is_draft: bool) -> ObjectCode:
    with building(toolchain) as units:
        try:
            root = units.unit(_entry(function, len(shapes)), tuple(map(type_of, shapes)))
        except TypingError as error:
            chains = list(units.failures_behind(error))
            raise CannotCompile(explain(chains, function)) from chains[0][0].error
        keep(reached_from(root))
        return object_code(root, is_draft=is_draft)


def _entry(function: Any, arity: int) -> Any:
    """A function that calls this one, and always returns a whole number."""
    names = ", ".join(f"record{place}" for place in range(arity))
    scope = {"function": function, "whole": whole, "__name__": __name__}
    source = f"lambda {names}: whole(function({names}))"
    return eval(compile(source, "<evenhand entry>", "eval"), scope)


@contextmanager
def building(toolchain: str) -> Iterator[Build]:
    # Compiling nests deeply, and would spend a sixth of its time looking for garbage.
    limit, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, FRAMES))
    gc.disable()
    try:
        with global_compiler_lock:
            load_basics()
            yield Build(toolchain)
    finally:
        sys.setrecursionlimit(limit)
        if was_collecting:
            gc.enable()


def _joined(units: list[Unit]) -> Any:
    module, *others = [llvm.parse_assembly(unit.text) for unit in units]
    for other in others:
        module.link_in(other)
    module.link_in(_runtime(module))
    # What is left of Numba's runtime comes last, as only what is already wanted is taken from it.
    module.link_in(rtsys.library._get_module_for_linking(), preserve=True)
    return module


def _runtime(like: Any) -> Any:
    module = llvm.parse_assembly(runtime.TEXT)
    module.triple, module.data_layout = like.triple, like.data_layout
    return module


def _too_big_to_inline(root: Unit) -> list[Unit]:
    """LLVM inlines any function that has one caller, and optimises it again at each step up."""
    units = reached_from(root)
    calls = Counter(symbol for unit in units for symbol in CALL.findall(unit.text or ""))
    lines: dict[str, int] = {}

    def weigh(unit: Unit) -> int:
        if unit.key not in lines:
            lines[unit.key] = 0  # For a call that leads back here.
            inner = {one.key: weigh(one) for one in unit.callees}
            inlined = (size for key, size in inner.items() if calls[key] == 1 and size <= BIG)
            lines[unit.key] = (unit.text or "").count("\n") + sum(inlined)
        return lines[unit.key]

    return [unit for unit in units if weigh(unit) > BIG]


def object_code(root: Unit, *, is_draft: bool) -> ObjectCode:
    """A function and all that it calls. A draft takes a fifth of the time to make."""
    module, machine = _joined(reached_from(root)), target_machine(1 if is_draft else 3)
    if is_draft:
        module.link_in(llvm.parse_assembly(_forwarding(module.get_function(root.symbol))))
    else:
        for unit in _too_big_to_inline(root):
            module.get_function(unit.symbol).add_function_attribute("noinline")
        module.get_function(root.symbol).name = ENTRY
    for value in [*module.functions, *module.global_variables]:
        # Addresses keep their linkage, so that any that is used is still there to be found below.
        is_public = value.name in (ENTRY, SUCCESSOR) or ADDRESS in value.name
        if not (value.is_declaration or is_public):
            value.linkage = "internal"
    _optimise(module, machine, is_draft)
    needs = [
        value.name
        for value in [*module.functions, *module.global_variables]
        if value.is_declaration and not value.name.startswith("llvm.")
    ]
    lasting = not any(ADDRESS in value.name for value in module.global_variables)
    return ObjectCode(machine.emit_object(module), needs, lasting)


def _forwarding(function: Any) -> str:
    """An entry point that calls this function, until it is given a better one."""
    arguments = ", ".join(f"ptr %a{place}" for place, _ in enumerate(function.arguments))
    return f"""
        declare i32 @{function.name}({arguments})
        @{SUCCESSOR} = global ptr @{function.name}
        define i32 @{ENTRY}({arguments}) {{
            %callee = load atomic ptr, ptr @{SUCCESSOR} acquire, align 8
            %status = call i32 %callee({arguments})
            ret i32 %status
        }}"""


def _optimise(module: Any, machine: Any, is_draft: bool) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = options.slp_vectorization = True
    options.loop_interleaving = False
    builder = llvm.create_pass_builder(machine, options)
    if is_draft:
        passes = llvm.create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
    else:
        passes = builder.getModulePassManager()
    passes.run(module, builder)
