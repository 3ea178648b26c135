"""Numba's compiler, spared the work that our kernels have no use for.

All that leans on Numba's internals is in this file.
"""

# mypy: allow-untyped-calls

import gc
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, Flags, compile_extra
from numba.core.cpu import CPUTargetOptions
from numba.core.registry import cpu_target
from numba.core.types import Any as AnyType
from numba.core.types import VarArg, unliteral
from numba.extending import lower_builtin, type_callable


class _QuickFlags(Flags):
    """Type inference compares and hashes its flags all the time. Their defaults can stay out."""

    def values(self) -> Any:
        return self._values


class QuickCompiler(Compiler):
    """Compiling makes millions of objects, which the garbage collector needn't keep visiting."""

    def compile_extra(self, func: Callable[..., Any]) -> Any:
        self.state.flags = _QuickFlags(self.state.flags)
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(func)
        finally:
            if was_collecting:
                gc.enable()


class _Fragment(JITCodeLibrary):
    """Code that is optimised and turned into machine code only as a part of its callers."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def register_fragment(function: Callable[..., Any], options: dict[str, Any]) -> None:
    """Let kernels call `function`, which is compiled once for each list of argument types.

    `register_jitable` would make machine code that nothing runs, of it and all that it calls, and
    would do so again for each caller with other options.
    """

    @cache
    def compiled(types: tuple[Any, ...]) -> Any:
        flags: Any = Flags()
        typing, target = cpu_target.typing_context, cpu_target.target_context
        CPUTargetOptions.parse_as_flags(flags, options | {"no_cpython_wrapper": True})
        flags.no_compile = True
        library = _Fragment(target.codegen(), function.__qualname__)
        return compile_extra(
            typing, target, function, types, None, flags, {}, library, QuickCompiler
        )

    @wraps(function)
    def signature_for(*types: Any) -> Any:
        return compiled(tuple(map(unliteral, types))).signature

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = compiled(signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)

    type_callable(function)(lambda context: signature_for)
    lower_builtin(function, VarArg(AnyType))(call)
