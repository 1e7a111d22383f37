"""Numba's pipeline, stopped before LLVM.

Numba would optimise and emit every small function by itself, and again inside each caller.
Keeping the modules as text and joining them once makes a first run several times quicker.
"""

import inspect
from itertools import dropwhile
from typing import Any

from numba.core import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.interpreter import Interpreter
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NoPythonSupportedFeatureValidation
from numba.core.types import none, unliteral
from numba.core.untyped_passes import TranslateByteCode

# Each function that failed and its error, the innermost first.
failures: list[tuple[Any, Exception]] = []


class Deferred(JITCodeLibrary):  # type: ignore[misc]
    """A library that only collects, unless one of Numba's own asks it for finished code."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.parts: list[Any] = []
        self.uses: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.parts.append(module)

    def add_linking_library(self, library: Any) -> None:
        self.uses.append(library)

    def finalize(self) -> None:
        for module in self.parts:
            super().add_ir_module(module)
        for library in self.uses:
            super().add_linking_library(library)
        super().finalize()


@register_pass(mutates_CFG=False, analysis_only=False)
class KeepAssignedTypes(FunctionPass):  # type: ignore[misc]
    """Let a field see the type that it is given, where Numba would cut 1.5 down to 1 unasked."""

    _name = "evenhand_keep_assigned_types"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for store in block.find_insts(ir.SetAttr):
                given = none(state.typemap[store.target.name], state.typemap[store.value.name])
                dict.__setitem__(state.calltypes, store, given)
        return True


class KeepsWalruses(Interpreter):  # type: ignore[misc]
    def _remove_unused_temporaries(self) -> None:
        """Numba's own drops the value of `x := f()` even where the expression goes on to use it."""
        read = [
            var.name
            for step in self.current_block.body
            for var in step.list_vars()
            if var.is_temp and var is not getattr(step, "target", None)
        ]
        if len(read) == len(set(read)):
            super()._remove_unused_temporaries()


@register_pass(mutates_CFG=True, analysis_only=False)
class Translate(TranslateByteCode):  # type: ignore[misc]
    _name = "evenhand_translate_bytecode"

    def run_pass(self, state: Any) -> bool:
        state["func_ir"] = KeepsWalruses(state["func_id"]).interpret(state["bc"])
        return True


class Pipeline(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(KeepAssignedTypes, NoPythonSupportedFeatureValidation)
        passes.passes = [
            (Translate if step is TranslateByteCode else step, name) for step, name in passes.passes
        ]
        # That pass takes any attribute called `view` for NumPy's, and refuses it.
        passes.passes = [
            step for step in passes.passes if step[0] is not NoPythonSupportedFeatureValidation
        ]
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        self.state.library = Deferred(self.state.targetctx.codegen(), function.__qualname__)
        try:
            result = super().compile_extra(function)
        except Exception as error:
            failures.append((function, error))
            raise
        # Numba files each overload under a built-in function. This one is unique and never run.
        token = object().__sizeof__
        result.target_context.insert_user_function(token, result.fndesc, [result.library])
        return result._replace(entry_point=token)


def _without_keyword_only(function: Any) -> None:
    """Numba mixes up the arguments of a call that has a keyword-only one."""
    code = function.__code__
    if code.co_kwonlyargcount:
        given = [one.default for one in inspect.signature(function).parameters.values()]
        defaults = list(dropwhile(lambda default: default is inspect.Parameter.empty, given))
        count = code.co_argcount + code.co_kwonlyargcount
        if not any(default is inspect.Parameter.empty for default in defaults):
            function.__code__ = code.replace(co_argcount=count, co_kwonlyargcount=0)
            function.__defaults__, function.__kwdefaults__ = tuple(defaults), None


class Clone(CPUDispatcher):  # type: ignore[misc]
    """A function as compiled code calls it: bounds checked."""

    def __init__(self, function: Any) -> None:
        _without_keyword_only(function)
        options = (
            "nopython",
            "boundscheck",
            "no_cpython_wrapper",
            "no_cfunc_wrapper",
        )
        super().__init__(function, {}, dict.fromkeys(options, True), pipeline_class=Pipeline)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # One version serves every constant that it is called with.
        named = {name: unliteral(kind) for name, kind in dict(kws).items()}
        return super().get_call_template(tuple(map(unliteral, args)), named)
