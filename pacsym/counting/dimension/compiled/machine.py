"""The machine instructions that Numba does not offer. They can be called from compiled code only.

Words are signed throughout, because Numba turns a mix of signed and unsigned integers into floats.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

WORD = ir.IntType(64)
Typed = tuple[Any, Callable[..., Any]]
Pointer = Any

# For functions that only compiled code calls. Without wrappers they compile sooner, and may take pointers.
compiled = njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy")


@intrinsic
def at(typing: Any, memory: Any, offset: Any) -> Typed:
    """A pointer `offset` elements on."""

    return memory(memory, types.int64), lambda context, builder, signature, args: builder.gep(args[0], args[1:])


@intrinsic
def popcount(typing: Any, word: Any) -> Typed:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def common_bits(typing: Any, a: Any, b: Any, words: Any) -> Typed:
    """How many bits two bitsets share. Their length is a multiple of four words, which are counted side by side."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = ir.VectorType(WORD, 4)

        def call(name: str, result: Any, argument: Any) -> Any:
            function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(result, [block]), name)
            return builder.call(function, [argument])

        total = cgutils.alloca_once_value(builder, ir.Constant(block, None))
        with cgutils.for_range_slice(builder, WORD(0), args[2], WORD(4)) as (word, _):
            pointers = (builder.bitcast(builder.gep(start, [word]), block.as_pointer()) for start in args[:2])
            both = builder.and_(*(builder.load(pointer, align=8) for pointer in pointers))
            builder.store(builder.add(builder.load(total), call("llvm.ctpop.v4i64", block, both)), total)
        return call("llvm.vector.reduce.add.v4i64", WORD, builder.load(total))

    return types.int64(a, b, types.int64), emit


@intrinsic
def shift_down(typing: Any, word: Any, places: Any) -> Typed:
    """`word >> places`, filled with zeros."""
    return types.int64(types.int64, types.int64), lambda context, builder, signature, args: builder.lshr(*args)


@intrinsic
def fetch_add(typing: Any, pointer: Any, amount: Any) -> Typed:
    """Add atomically, and return the value before."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw("add", *args, "seq_cst")

    return types.int64(pointer, types.int64), emit


@intrinsic
def raise_to(typing: Any, pointer: Any, value: Any) -> Typed:
    """Take the maximum atomically, and return the value before."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw("max", *args, "seq_cst")

    return types.int64(pointer, types.int64), emit


@intrinsic
def peek(typing: Any, pointer: Any) -> Typed:
    """Read a word that another thread may write."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(args[0], "monotonic", 8)

    return types.int64(pointer), emit


@intrinsic
def prefetch(typing: Any, pointer: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        byte, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(args[0], byte), flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return types.void(pointer), emit
