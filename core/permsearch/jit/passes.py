"""Two compiler passes for loops that are short and made of look-ups.

For a signed index, Numba emits the test that makes `array[-1]` the last element, and such tests
would be half of the instructions. So every index is made unsigned, and kernels use no negative one.

For a loop of a few rounds, choosing among unrolled and vectorised variants costs more than the
loop. So code is optimised for size, unless a kernel asks for `LongLoops`.
"""

from typing import Any

from numba import types
from numba.core import compiler, compiler_machinery, ir, untyped_passes
from numba.core.ir_utils import build_definitions
from numba.extending import intrinsic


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
