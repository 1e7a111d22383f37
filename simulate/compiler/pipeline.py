"""Numba's passes for one function, from its bytecode to LLVM text.

Numba would optimise and emit every small function by itself, and again inside each caller.
Keeping each as text and joining them once makes a first run several times quicker.
"""

import dis
from collections.abc import Callable
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import cgutils, compiler, funcdesc, ir, typed_passes, untyped_passes
from numba.core.analysis import dead_branch_prune
from numba.core.codegen import JITCodeLibrary
from numba.core.errors import TypingError
from numba.core.interpreter import Interpreter
from numba.core.runtime import rtsys
from numba.core.targetconfig import ConfigStack

from simulate.compiler import library as stand_ins
from simulate.compiler.constants import as_constant
from simulate.compiler.definitions import codes_in
from simulate.compiler.inference import Faults, Inference
from simulate.compiler.lower import Lower
from simulate.compiler.rewriting import blocks

ADDRESS = "numba.dynamic.globals"  # Numba's name for an address in this process.
# Bytecodes that Numba takes, but gives another meaning.
REFUSED = {
    "PUSH_EXC_INFO": "exception_match",
    "DELETE_FAST": "no operation del()",
    "DELETE_DEREF": "no operation del()",
}


class Collected(JITCodeLibrary):  # type: ignore[misc]
    """A library that only collects. Its text holds all that it needs but Numba's runtime."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.parts: list[Any] = []
        self.uses: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.parts.append(module)

    def add_linking_library(self, library: Any) -> None:
        if not isinstance(library, Collected) and library is not rtsys.library:
            self.uses.append(library)

    def text(self) -> str:
        (text,) = (cgutils.normalize_ir_text(str(part)) for part in self.parts)
        if not self.uses:
            return text  # type: ignore[no-any-return]
        module = llvm.parse_assembly(text)
        own = {one.name for one in [*module.functions, *module.global_variables] if _is_here(one)}
        for library in dict.fromkeys(self.uses):
            module.link_in(library._get_module_for_linking(), preserve=True)
        # Numba numbers its own functions afresh in each process, so their names must not be seen.
        for one in [*module.functions, *module.global_variables]:
            if _is_here(one) and one.name not in own and ADDRESS not in one.name:
                one.linkage = "internal"
        return str(module)


def _is_here(value: Any) -> bool:
    return not value.is_declaration


class _KeepsWalruses(Interpreter):  # type: ignore[misc]
    def _remove_unused_temporaries(self) -> None:
        """Numba's own drops the value of `x := f()` even where the expression goes on to use it."""
        steps = self.current_block.body
        read = [one.name for step in steps for one in blocks.read_by(step) if one.is_temp]
        if len(read) == len(set(read)):
            super()._remove_unused_temporaries()


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    accepts: Callable[[Any], bool] | None

    def _compile_core(self) -> Any:
        state = self.state
        with ConfigStack().enter(state.flags):
            state.func_ir = _KeepsWalruses(state.func_id).interpret(state.bc)
            self._run(untyped_passes.FixupArgs)
            blocks.prepare(state.func_ir, as_constant, stand_ins)
            if state.targetctx.is_trusted:
                classes = [getattr(one, "cls", None) for one in state.args]
                blocks.fix_class_constants(state.func_ir, classes)
            dead_branch_prune(
                state.func_ir, [types.int64 if one is None else one for one in state.args]
            )
            blocks.fix_constant_indices(state.func_ir)
            self._run(untyped_passes.ReconstructSSA)
            inference = Inference(
                state.typingctx, state.targetctx.target, state.func_ir, state.args
            )
            if self.accepts is None:
                return inference
            state.typemap, state.return_type, state.calltypes = inference.result()
            self._run(
                typed_passes.PreLowerStripPhis,
                typed_passes.InlineOverloads,
                typed_passes.IRLegalization,
            )
            if not self.accepts(types.unliteral(state.return_type)):
                return None
            try:
                self._lower()
            except TypingError as error:
                raise Faults([error, *inference.faults()]) from None
        return types.unliteral(state.return_type), state.library.text()

    def _run(self, *passes: Any) -> None:
        for step in passes:
            step().run_pass(self.state)

    def _lower(self) -> None:
        state = self.state
        library, context = state.library, state.targetctx
        description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            state.func_ir,
            state.typemap,
            state.return_type,
            state.calltypes,
            mangler=context.mangler,
            inline=False,
            noalias=False,
            abi_tags=(),
        )
        description.mangled_name = description.qualname = library.name
        with context.push_code_library(library):
            Lower(context, library, description, state.func_ir, state.metadata).lower()


def translate(
    function: FunctionType,
    kinds: tuple[Any, ...],
    symbol: str,
    context: Any,
    accepts: Callable[[Any], bool] | None,
) -> Any:
    """The type that a function returns, and its LLVM text, if `accepts` takes that type.

    Without `accepts`, only the Inference.
    """
    _refuse_bytecodes(function)
    flags = compiler.Flags()
    flags.nrt = flags.boundscheck = True
    library = Collected(context.codegen(), symbol)
    pipeline = Pipeline(context.typing, context, library, kinds, None, flags, {})
    pipeline.accepts = accepts
    return pipeline.compile_extra(function)


def _refuse_bytecodes(function: FunctionType) -> None:
    outer = function.__code__
    for code in codes_in(outer):
        line = code.co_firstlineno
        for step in dis.get_instructions(code):
            line = (step.positions and step.positions.lineno) or line
            if step.opname in REFUSED:
                raise TypingError(REFUSED[step.opname], ir.Loc(code.co_filename, line))
            # Numba would make a `nonlocal` variable a local one, and so forget it between calls.
            if step.opname == "STORE_DEREF" and step.argval in outer.co_freevars:
                words = f"`{step.argval}` cannot be changed from here: use a memory record"
                raise TypingError(words, ir.Loc(code.co_filename, line))
