"""Single machine operations that Numba does not offer. Only kernels can call them."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_BYTE, _SHORT, _INT, _LONG = (ir.IntType(bits) for bits in (8, 16, 32, 64))
LANES = 16  # 16-bit sums that `add_lanes` adds at once
CONTROL_BYTES = 256  # that tell `shuffle_into` how to permute 128 bits
TAGS = 32  # bytes in a vector of `xor_rows` and `equal_bytes`
_VECTOR = ir.VectorType(_BYTE, TAGS)


def _operation(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make an intrinsic of `emit(context, builder, *arguments)`.

    Integers reach `emit` as 64-bit values, and arrays as pointers to their first element.
    """

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else context.cast(builder, value, kind, types.int64)
                for kind, value in zip(
                    signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True
                )
            ]
            value = emit(context, builder, *arguments)
            return context.get_dummy_value() if result is types.void else value

        def typed(typing_context: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate

        typed.__name__, typed.__doc__ = emit.__name__, emit.__doc__
        operation: Callable[..., Any] = intrinsic(typed)
        return operation

    return decorate


def _at(builder: Any, pointer: Any, offset: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(pointer, [offset]), kind.as_pointer())


def _vector(builder: Any, pointer: Any, offset: Any, element: Any, length: int) -> Any:
    return builder.load(_at(builder, pointer, offset, ir.VectorType(element, length)), align=1)


@_operation(types.int64)
def popcount(context: Any, builder: Any, word: Any) -> Any:
    """The number of set bits."""
    return builder.ctpop(word)


@_operation(types.int64)
def lowest_bit(context: Any, builder: Any, word: Any) -> Any:
    """The position of the lowest set bit."""
    return builder.cttz(word, ir.IntType(1)(0))


@_operation(types.int64)
def shift_down(context: Any, builder: Any, word: Any, places: Any) -> Any:
    """A right shift that brings in zeros, with no detour through unsigned types."""
    return builder.lshr(word, places)


@_operation(types.int64)
def atomic_or(context: Any, builder: Any, array: Any, index: Any, bits: Any) -> Any:
    """Set `bits` in a 64-bit element, safely among threads. Returns what it held."""
    return builder.atomic_rmw("or", builder.gep(array, [index]), bits, "monotonic")


@_operation(types.int64)
def atomic_load(context: Any, builder: Any, array: Any, index: Any) -> Any:
    """A 64-bit element. What the thread that put it there had written before is visible too."""
    return builder.load_atomic(builder.gep(array, [index]), "acquire", 8)


@_operation(types.boolean)
def exchange_if(context: Any, builder: Any, array: Any, index: Any, old: Any, new: Any) -> Any:
    """Put `new` in a 64-bit element if it still holds `old`, and say whether it did."""
    outcome = builder.cmpxchg(builder.gep(array, [index]), old, new, "acq_rel", "acquire")
    return builder.extract_value(outcome, 1)


@_operation(types.int64)
def element(context: Any, builder: Any, array: Any, index: Any) -> Any:
    """An element that is not negative, counting through all rows.

    The compiler will not make a gather instruction of it, which on many processors is far slower.
    """
    pointer = builder.gep(array, [index])
    size = context.get_abi_sizeof(pointer.type.pointee)
    return builder.zext(builder.load_atomic(pointer, "monotonic", size), _LONG)


def _prefetch(builder: Any, pointer: Any, locality: int = 3) -> None:
    """Give random prefetches a loop of their own: with other work between them, few overlap."""
    kind = ir.FunctionType(ir.VoidType(), [_BYTE.as_pointer(), _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(
        function, [builder.bitcast(pointer, _BYTE.as_pointer()), _INT(0), _INT(locality), _INT(1)]
    )


@_operation(types.void)
def prefetch(context: Any, builder: Any, array: Any, index: Any) -> None:
    """Start to bring an element into the cache."""
    _prefetch(builder, builder.gep(array, [index]))


@_operation(types.void)
def prefetch_address(context: Any, builder: Any, address: Any) -> None:
    """Start to fetch the byte at `address`, which is read once and should displace nothing."""
    _prefetch(builder, builder.inttoptr(address, _BYTE.as_pointer()), locality=0)


@_operation(types.int64)
def read_address(context: Any, builder: Any, address: Any) -> Any:
    """The two bytes at `address`, the low one first."""
    return builder.zext(
        builder.load(builder.inttoptr(address, _SHORT.as_pointer()), align=1), _LONG
    )


@_operation(types.void)
def copy_lanes(context: Any, builder: Any, target: Any, to: Any, source: Any, at: Any) -> None:
    """`target[to:] = source[at:]` for LANES 16-bit elements."""
    lanes = _vector(builder, source, at, _SHORT, LANES)
    builder.store(lanes, _at(builder, target, to, lanes.type), align=1)


@_operation(types.void)
def add_lanes(context: Any, builder: Any, target: Any, to: Any, source: Any, at: Any) -> None:
    """`target[to:] += source[at:]` for LANES 16-bit elements."""
    held, more = (_vector(builder, *each, _SHORT, LANES) for each in ((target, to), (source, at)))
    builder.store(builder.add(held, more), _at(builder, target, to, held.type), align=1)


def _select_bytes(builder: Any, source: Any, numbers: Any) -> Any:
    """The bytes of a 16-byte `source` that `numbers` name: one instruction on most processors."""
    if numbers.type.count == 32:
        kind = ir.FunctionType(numbers.type, [numbers.type, numbers.type])
        shuffle = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.pshuf.b")
        twice = ir.Constant(ir.VectorType(_INT, 32), [*range(16)] * 2)
        return builder.call(shuffle, [builder.shuffle_vector(source, source, twice), numbers])
    if builder.module.triple.startswith(("aarch64", "arm64")):
        kind = ir.FunctionType(numbers.type, [numbers.type, numbers.type])
        table = cgutils.get_or_insert_function(builder.module, kind, "llvm.aarch64.neon.tbl1.v16i8")
        return builder.call(table, [source, numbers])
    result = ir.Constant(numbers.type, None)  # LLVM makes one shuffle of this for SSSE3
    for place in map(_INT, range(16)):
        chosen = builder.extract_element(source, builder.extract_element(numbers, place))
        result = builder.insert_element(result, chosen, place)
    return result


@_operation(types.void)
def shuffle_into(
    context: Any,
    builder: Any,
    target: Any,
    source: Any,
    order: Any,
    words: Any,
    stride: Any,
    control: Any,
) -> None:
    """For each word w: 128 bits at `target[w * stride]` |= those at `source[order[w] * stride]`,
    permuted.

    Target bit i is taken from source byte `control[i]`, under the mask `control[128 + i]`. A byte
    shuffle, a mask and a comparison move 32 bits at once with AVX2, and 16 without.
    """
    width = 32 if "+avx2" in context.codegen().magic_tuple()[2].split(",") else 16
    starts = range(0, 128, width)
    numbers = [_vector(builder, control, _LONG(start), _BYTE, width) for start in starts]
    masks = [_vector(builder, control, _LONG(128 + start), _BYTE, width) for start in starts]
    # An empty mask must never match, and comparing for equality is one instruction.
    ones, zeros = (ir.Constant(masks[0].type, [fill] * width) for fill in (1, 0))
    wanted = [builder.select(builder.icmp_unsigned("==", m, zeros), ones, m) for m in masks]
    piece = ir.IntType(width)
    with cgutils.for_range(builder, words) as loop:
        word = builder.sext(builder.load(builder.gep(order, [loop.index])), _LONG)
        bits = _vector(builder, source, builder.mul(word, stride), _BYTE, 16)
        row = _at(builder, target, builder.mul(loop.index, stride), piece)
        for place, (number, mask) in enumerate(zip(numbers, masks, strict=True)):
            chosen = builder.and_(_select_bytes(builder, bits, number), mask)
            found = builder.bitcast(builder.icmp_unsigned("==", chosen, wanted[place]), piece)
            pointer = builder.gep(row, [_LONG(place)])
            builder.store(builder.or_(builder.load(pointer), found), pointer)


def _row(builder: Any, array: Any, row: Any) -> Any:
    return builder.gep(builder.bitcast(array, _VECTOR.as_pointer()), [row])


@_operation(types.int64)
def xor_rows(
    context: Any, builder: Any, target: Any, to: Any, table: Any, rows: Any, count: Any, stride: Any
) -> Any:
    """`target[to]` = the XOR of `table[rows[n * stride]]` for each n below `count`.

    `target` and `table` hold vectors, and `count` is a multiple of 4. Returns the least byte.
    """
    total = cgutils.alloca_once_value(builder, ir.Constant(_VECTOR, None))
    with cgutils.for_range_slice(builder, _LONG(0), count, _LONG(4)) as (index, _):
        for offset in map(_LONG, range(4)):
            row = builder.load(builder.gep(rows, [builder.mul(builder.add(index, offset), stride)]))
            vector = builder.load(_row(builder, table, row), align=1)
            builder.store(builder.xor(builder.load(total), vector), total)
    result = builder.load(total)
    builder.store(result, _row(builder, target, to), align=1)
    least = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_BYTE, [_VECTOR]), f"llvm.vector.reduce.umin.v{TAGS}i8"
    )
    return builder.zext(builder.call(least, [result]), _LONG)


@_operation(types.int64)
def equal_bytes(context: Any, builder: Any, array: Any, row: Any, byte: Any) -> Any:
    """A mask of the bytes of the vector `array[row]` that equal `byte`."""
    vector = builder.load(_row(builder, array, row), align=1)
    single = builder.insert_element(vector, builder.trunc(byte, _BYTE), _LONG(0))
    spread = builder.shuffle_vector(
        single, single, ir.Constant(ir.VectorType(ir.IntType(32), TAGS), None)
    )
    equal = builder.icmp_unsigned("==", vector, spread)
    return builder.zext(builder.bitcast(equal, ir.IntType(TAGS)), _LONG)
