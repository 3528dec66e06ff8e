"""How every kernel is compiled.

Kernels release the GIL and run on ordinary threads. Numba's own `prange` is not used, since it
does not survive a fork or concurrent callers. Kernels check no bounds: callers validate first.

Most of their loops are short and made of look-ups, so two compiler passes are added.

For a signed index, Numba emits the test that makes `array[-1]` the last element, and such tests
would be half of the instructions. So every index is made unsigned, and kernels use no negative one.

For a loop of a few rounds, choosing among unrolled and vectorised variants costs more than the
loop. So code is optimised for size, unless a kernel is `vectorised`.
"""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core import compiler, compiler_machinery, ir, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.ir_utils import build_definitions
from numba.extending import intrinsic

from permsearch import jit
from permsearch.jit.machine_code import CodeCache
from permsearch.model.errors import PermsearchError

if numba.config.DISABLE_JIT:  # kernels use machine instructions that Python does not have
    raise PermsearchError("the compiled engine cannot run with NUMBA_DISABLE_JIT set: unset it")

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
R = TypeVar("R")


@intrinsic  # type: ignore[untyped-decorator]
def _unsigned(typing_context: Any, index: Any) -> Any:
    """An integer or a tuple of integers as unsigned; any other index as it is."""
    result = index
    if isinstance(index, types.Integer):
        result = types.uint64
    elif isinstance(index, types.BaseTuple) and all(isinstance(n, types.Integer) for n in index):
        result = types.UniTuple(types.uint64, len(index))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], signature.args[0], result)

    return result(index), generate


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "permsearch_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            statements, block.body = block.body, []
            for statement in statements:
                access = getattr(statement, "value", None)
                if isinstance(statement, ir.SetItem):
                    statement.index = _call(_unsigned, block, statement.index)
                elif isinstance(access, ir.Expr) and access.op == "getitem":
                    access.index = _call(_unsigned, block, access.index)
                block.body.append(statement)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


@intrinsic  # type: ignore[untyped-decorator]
def _optimise_for_size(typing_context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.function.attributes.add("optsize")
        return context.get_dummy_value()

    return types.void(), generate


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _SmallCode(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "permsearch_small_code"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        block = state.func_ir.blocks[min(state.func_ir.blocks)]
        last = block.body.pop()
        _call(_optimise_for_size, block)
        block.body.append(last)
        return True


def _call(function: Any, block: Any, *arguments: Any) -> Any:
    """Append a call to a block, and return the variable that holds its result."""
    place = block.loc
    callee, result = (block.scope.redefine("$added", place) for _ in range(2))
    block.body.append(ir.Assign(ir.Global("added", function, place), callee, place))
    block.body.append(ir.Assign(ir.Expr.call(callee, arguments, (), place), result, place))
    return result


class LongLoops(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's own passes, and ours before the types are inferred."""

    added: tuple[type, ...] = (_UnsignedIndices,)

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        for each in self.added:
            passes.add_pass_after(each, untyped_passes.LiteralUnroll)
        passes.finalize()
        return [passes]


class ShortLoops(LongLoops):
    """The pipeline of most kernels."""

    added = (_UnsignedIndices, _SmallCode)


# No reference counts and no C wrapper: such code loads without Numba's runtime.
_BARE = {"_nrt": False, "no_cfunc_wrapper": True, "pipeline_class": ShortLoops}


def _jit(function: Callable[..., Any], bare: bool, **options: Any) -> Any:
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    compiled._cache = CodeCache(function, bare)
    compiled.compile = jit.loading()(compiled.compile)
    return compiled


def kernel(function: F) -> F:
    """Compile `function` on first use, and keep the code on disk if any folder is writable."""
    return cast(F, _jit(function, bare=False))


class Typed(Generic[P, R]):
    """A kernel with one signature, which allocates nothing and so counts no references."""

    instances: ClassVar[list["Typed[..., Any]"]] = []

    def __init__(self, function: Callable[P, R], **options: Any) -> None:
        self._function = function
        self._compiled = _jit(function, bare=True, **_BARE | options)
        self._ready = False
        self.instances.append(self)

    def load(self) -> None:
        """Compile the kernel, or read it from the disk cache. The first call does so too."""
        if self._ready:
            return
        jit.leave_to_caller(lambda: self._ready)
        with global_compiler_lock:
            if not self._ready:
                hints = self._function.__annotations__
                self._compiled.compile(tuple(_type(hints[n]) for n in hints if n != "return"))
                self._compiled.disable_compile()  # other types are a fault, not a new variant
                self._ready = True

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        self.load()
        return cast(R, self._compiled(*args, **kwargs))


def vectorised(function: Callable[P, R]) -> Typed[P, R]:
    """A `Typed` kernel whose loops are long."""
    return Typed(function, pipeline_class=LongLoops)


def _type(hint: Any) -> Any:
    """The Numba type for `int`, an array alias from `arrays`, or a named tuple of those."""
    if hint is int:
        return numba.int64
    if hasattr(hint, "_fields"):
        members = [_type(member) for member in hint.__annotations__.values()]
        return numba.types.BaseTuple.from_types(members, hint)
    dtype, dimensions, *readonly = hint.__metadata__
    return numba.types.Array(
        numba.from_dtype(np.dtype(dtype)), dimensions, "C", readonly=bool(readonly)
    )


def inlined(function: F) -> F:
    """A helper that only `Typed` kernels call."""
    inline = numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, **_BARE)
    return cast(F, inline(function))
