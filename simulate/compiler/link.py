"""Joining the clones' LLVM modules into one, optimised once, as one piece of object code."""

import gc
from collections.abc import Callable, Sequence
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock

from simulate.compiler import clones, fields, places, primitives, sequences, vectors  # noqa: F401
from simulate.compiler.cache import ObjectCode
from simulate.compiler.kinds import type_of
from simulate.compiler.native import ENTRY, CannotCompile, target_machine
from simulate.compiler.pipeline import Deferred, failures
from simulate.compiler.refusals import explain
from simulate.records.shapes import Shape

ADDRESS = "numba.dynamic.globals"  # Numba's name for an address in this process.


def build(function: Callable[..., int], shapes: Sequence[Shape]) -> ObjectCode:
    signature = types.int64(*map(type_of, shapes))
    with global_compiler_lock:
        clones.forget_if_edited()
        failures.clear()
        gc.disable()
        try:
            entry = clones.clone(function)
            entry.compile(signature)
        except Exception as error:
            clones.forget()  # A clone remembers its failure, but not where it was.
            failures.append((function, error))
            raise CannotCompile(explain(failures)) from failures[0][1]
        finally:
            gc.enable()
        result = entry.overloads[signature.args]
        module = _joined(result.library)
        module.get_function(result.fndesc.mangled_name).name = ENTRY
        return _emit(module)


def _joined(root: Any) -> Any:
    libraries = [root]
    for library in libraries:
        if isinstance(library, Deferred):
            libraries += [new for new in dict.fromkeys(library.uses) if new not in libraries]
    texts = [str(part) for one in libraries if isinstance(one, Deferred) for part in one.parts]
    module, *others = [llvm.parse_assembly(cgutils.normalize_ir_text(text)) for text in texts]
    for other in others:
        module.link_in(other)
    # Numba's own come last, as only what is already wanted is taken from them.
    for library in libraries:
        if not isinstance(library, Deferred):
            module.link_in(library._get_module_for_linking(), preserve=True)
    return module


def _emit(module: Any) -> ObjectCode:
    for value in [*module.functions, *module.global_variables]:
        # Addresses keep their linkage, so that any that is used is still there to be found below.
        if not value.is_declaration and value.name != ENTRY and ADDRESS not in value.name:
            value.linkage = "internal"
    machine = target_machine()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = options.slp_vectorization = True
    options.loop_interleaving = False
    builder = llvm.create_pass_builder(machine, options)
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(module, builder)
    needs = [
        value.name
        for value in [*module.functions, *module.global_variables]
        if value.is_declaration and not value.name.startswith("llvm.")
    ]
    lasting = not any(ADDRESS in value.name for value in module.global_variables)
    return ObjectCode(machine.emit_object(module), needs, lasting)
