"""Compiling a user's plain Python functions, so that a cached kernel can call them by address.

A kernel that took such a function as an argument would be compiled anew for each. So the functions
are compiled into a small *entry* of ours, which has a fixed signature, and kernels `call_at` its
address. The functions' further arguments are passed as words in memory: see `Arguments`.
"""

import re
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler_machinery
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.extending import intrinsic, is_jitted
from xxhash import xxh3_128_hexdigest

from permsearch import jit
from permsearch.jit.intrinsics import _operation, _vector
from permsearch.jit.machine_code import CodeCache
from permsearch.jit.options import LongLoops, ShortLoops, _call, _type
from permsearch.model.errors import PermsearchError

COMPARED = 8  # elements at once, by `differing`
_LONG = ir.IntType(64)
_VECTOR = ir.VectorType(_LONG, COMPARED)
_KNOWN_TO_NUMBA = {"numpy", "numba", "math", "cmath", "operator", "builtins", "random", "heapq"}
_WITHOUT_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
#: The entries of this process, or why there is none. Their code must stay for kernels to call.
_entries: dict[str, Any] = {}


class NotCompilableError(Exception):
    """Numba cannot compile a user's function. The message says where and why, on one line."""


@intrinsic  # type: ignore[untyped-decorator]
def call_at(typing_context: Any, address: Any, arguments: Any) -> Any:
    """What the entry at `address` returns for a tuple of `arguments`, or -1 if it raises."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        convention, kinds = context.call_conv, list(arguments)
        kind = convention.get_function_type(types.int64, kinds)
        entry, values = builder.inttoptr(given[0], kind.as_pointer()), given[1]
        status, result = convention.call_function(
            builder, entry, types.int64, kinds, cgutils.unpack_tuple(builder, values)
        )
        return builder.select(status.is_error, _LONG(-1), result)

    return types.int64(types.int64, arguments), generate


def _array(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    """A contiguous array over memory that it does not own."""
    array = context.make_array(kind)(context, builder)
    size = _LONG(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    strides = [size]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.bitcast(data, array.data.type)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
    )
    return array._getvalue()


@intrinsic  # type: ignore[untyped-decorator]
def on_stack(typing_context: Any, length: Any) -> Any:
    """An array of 64-bit integers on the stack, which the compiler knows to overlap no other.

    Zeros follow it, up to a multiple of COMPARED elements.
    """
    kind = types.Array(types.int64, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        last = builder.udiv(given[0], _LONG(COMPARED))
        vectors = builder.alloca(_VECTOR, builder.add(last, _LONG(1)))
        builder.store(_VECTOR(None), builder.gep(vectors, [last]))
        return _array(context, builder, kind, vectors, [given[0]])

    return kind(types.int64), generate


@_operation(types.int64)
def differing(context: Any, builder: Any, one: Any, other: Any, first: Any) -> Any:
    """As bits: which of the COMPARED elements from `first` on differ in two arrays `on_stack`."""
    vectors = (_vector(builder, array, first, _LONG, COMPARED) for array in (one, other))
    unequal = builder.icmp_unsigned("!=", *vectors)
    return builder.zext(builder.bitcast(unequal, ir.IntType(COMPARED)), _LONG)


class Arguments:
    """A tuple of numbers, arrays and such tuples, laid out as words from `address` on."""

    def __init__(self, args: tuple[Any, ...]) -> None:
        self._args, self._words = args, np.array(_as_words(args), np.int64)  # both must stay alive
        self.address, self.kind = self._words.ctypes.data, numba.typeof(args)
        self.spelt = _spelt(self.kind)


def _spelt(kind: Any) -> str:
    """A type in full. Numba's own text leaves out the names in a named tuple."""
    if isinstance(kind, types.BaseTuple):
        return f"{getattr(kind, 'fields', '')}({', '.join(map(_spelt, kind))})"
    return str(kind)


def _as_words(value: Any) -> list[int]:
    """A number as its bits, an array as its address and shape, and a tuple as its members."""
    if isinstance(value, tuple):
        return [word for member in value for word in _as_words(member)]
    if (
        isinstance(value, np.ndarray)
        and value.dtype.char in "?bBhHiIlLqQfd"
        and value.dtype.isnative
    ):
        return [value.ctypes.data, *value.shape]
    if isinstance(value, float):
        return [int(np.float64(value).view(np.int64))]
    if isinstance(value, int) and -(1 << 63) <= value < 1 << 63:
        return [value]
    raise NotCompilableError(
        f"the argument {' '.join(repr(value).split()):.60}: give 64-bit numbers, arrays and tuples"
    )


def _reader(whole: Any) -> Any:
    """An intrinsic that reads `Arguments` of the type `whole`, given their address."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        first, taken = builder.inttoptr(given[0], _LONG.as_pointer()), 0

        def word() -> Any:
            nonlocal taken
            taken += 1
            return builder.load(builder.gep(first, [_LONG(taken - 1)]))

        def read(kind: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(builder, kind, [read(member) for member in kind])
            if isinstance(kind, types.Array):
                data = builder.inttoptr(word(), _LONG.as_pointer())
                return _array(context, builder, kind, data, [word() for _ in range(kind.ndim)])
            if kind == types.float64:
                return builder.bitcast(word(), ir.DoubleType())
            return context.cast(builder, word(), types.int64, kind)

        return read(whole)

    return intrinsic(lambda typing_context, address: (whole(types.int64), generate))


@intrinsic  # type: ignore[untyped-decorator]
def _inline_always(typing_context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        builder.function.attributes.add("alwaysinline")
        return context.get_dummy_value()

    return types.void(), generate


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _Inline(compiler_machinery.FunctionPass):  # type: ignore[misc]
    """Numba's `forceinline` misses the body of a generator, which then saves all at each yield."""

    _name = "permsearch_inline"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        block = state.func_ir.blocks[min(state.func_ir.blocks)]
        last = block.body.pop()
        _call(_inline_always, block)
        block.body.append(last)
        return True


class _Inlined(LongLoops):
    """The pipeline of a user's function, whose indices may be negative."""

    added = (_Inline,)


class _Translation:
    """Copies of a user's functions for Numba, in which the functions that they call are too.

    The originals are left as they are. `name` goes into every symbol: Numba's own symbols are
    unique only within a process, and the code of several processes may be loaded into one.
    """

    def __init__(self, name: str, allocates: bool) -> None:
        self._name, self._allocates = name, allocates
        self._functions: dict[FunctionType, Any] = {}

    def of(self, value: Any, names: Sequence[str] = ()) -> Any:
        """`value` as Numba can use it, in a function that mentions these `names`."""
        value = value.py_func if is_jitted(value) else value
        if type(value) in (list, tuple):  # Numba takes no list as a constant
            return tuple(self.of(member) for member in value)
        if isinstance(value, FunctionType) and not _known(value.__module__):
            return self._functions.get(value) or self._function(value)
        if isinstance(value, ModuleType) and not _known(value.__name__):
            module = ModuleType(value.__name__)
            for name in vars(value).keys() & names:
                vars(module)[name] = self.of(vars(value)[name], list({*names} - {name}))
            return module
        return value

    def _function(self, function: FunctionType) -> Any:
        held, names = function.__closure__ or (), _names(function.__code__)
        cells = tuple(CellType() for _ in held)
        copy = FunctionType(function.__code__, {"__name__": __name__}, None, None, cells)
        copy.__defaults__, copy.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        copy.__qualname__ = f"{function.__name__}_{self._name}"
        options = {"boundscheck": True, "_nrt": self._allocates, "pipeline_class": _Inlined}
        self._functions[function] = numba.njit(
            copy, forceinline=True, **options, **_WITHOUT_WRAPPERS
        )
        for name in function.__globals__.keys() & names:
            copy.__globals__[name] = self.of(function.__globals__[name], names)
        for cell, original in zip(cells, held, strict=True):
            cell.cell_contents = self.of(original.cell_contents, names)
        return self._functions[function]


def _known(module: str | None) -> bool:
    return str(module).partition(".")[0] in _KNOWN_TO_NUMBA


def _names(code: CodeType) -> list[str]:
    """The globals and attributes that some code mentions."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def entry_address(
    make: Callable[..., Callable[..., int]], functions: Sequence[Any], args: Arguments, digest: str
) -> int:
    """Compile the entry `make(read_args, *functions)`, or find it in the cache.

    `digest` must change with anything that the functions can reach. Of `args`, only types matter.
    Raises NotCompilableError.
    """
    name = f"{make.__name__} {digest} {args.spelt}"
    with global_compiler_lock:
        if name not in _entries:
            with jit.loading():
                _entries[name] = _entry(make, functions, args.kind, name)
    if isinstance(entry := _entries[name], str):
        raise NotCompilableError(entry)
    return int(entry.library.get_pointer_to_function(entry.fndesc.llvm_func_name))


def _entry(make: Callable[..., Any], functions: Sequence[Any], kind: Any, name: str) -> Any:
    """The compiled entry, or why there is none.

    Counting references would double the time of a small rule, so that is tried only second.
    """
    symbol = xxh3_128_hexdigest(name.encode())
    for allocates in (False, True):
        try:
            translation = _Translation(symbol, allocates)
            function = make(_reader(kind), *map(translation.of, functions))
            function.__qualname__ = f"{make.__name__}_{symbol}"
            options = {"_nrt": allocates, "pipeline_class": ShortLoops, "error_model": "numpy"}
            entry = numba.njit(function, **options, **_WITHOUT_WRAPPERS)
            entry._cache = CodeCache(function, bare=True)
            entry._cache._sources += symbol
            rtsys.initialize(entry.targetctx)  # the cached code may be of either kind
            hints = function.__annotations__
            signature = types.int64(*(_type(hints[each]) for each in hints if each != "return"))
            with warnings.catch_warnings(action="ignore"):
                entry.compile(signature)
            return entry.overloads[signature.args]
        except (MemoryError, PermsearchError):
            raise
        except Exception as error:  # Numba raises many kinds for code that it does not support
            failure = error
    return _where_and_why(failure, functions[0])


def _where_and_why(error: Exception, function: Any) -> str:
    """One line from Numba's report, which runs from the entry down to the innermost call."""
    text = re.sub(r"\x1b\[[\d;]*m|_[0-9a-f]{32}", "", str(error))
    lines = (line.strip() for line in text.splitlines())
    why = next((line for line in lines if line and not line.startswith("Failed in")), repr(error))
    if why.endswith("signature:"):
        why = f"no implementation of {text.partition('>>> ')[2].splitlines()[0]}"
    places = re.findall(r'File "(.+)", line (\d+)', text)
    places = [place for place in places if not re.search(r"(numba|permsearch)[/\\]", place[0])]
    if code := getattr(getattr(function, "py_func", function), "__code__", None):
        places.append((code.co_filename, code.co_firstlineno))
    where = f"{Path(places[0][0]).name} line {places[0][1]}" if places else repr(function)
    return f"{where}: {why.rstrip('.:')}"
