"""Packing the bits that a mask selects at the low end of a word: by `pext`, or portably and four words at a time.

In the portable way, each bit moves down by the number of zeros of the mask below it, one binary digit of that number a
round. Which bits move in each round depends on the mask alone, so that plan is made once for all the columns of a cell.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pacsym.counting.dimension.compiled.machine import WORD, Typed

LANES, ROUNDS = 4, 6
PLAN_WORDS = LANES * ROUNDS
_BLOCK = ir.VectorType(WORD, LANES)


def _constant(value: int) -> Any:
    return ir.Constant(_BLOCK, [value] * LANES)


def _block_of(builder: Any, words: Any) -> Any:
    block = _constant(0)
    for lane, word in enumerate(words):
        block = builder.insert_element(block, word, WORD(lane))
    return block


def _block_at(builder: Any, pointer: Any, offset: int = 0) -> Any:
    return builder.bitcast(builder.gep(pointer, [WORD(offset)]), _BLOCK.as_pointer())


@intrinsic
def pext(typing: Any, word: Any, mask: Any) -> Typed:
    """Never reached on a processor that lacks the instruction."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _, _, features = context.codegen().magic_tuple()
        if "+bmi2" not in features.split(","):
            return WORD(0)
        kind = ir.FunctionType(WORD, [WORD, WORD])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pext.64"), args)

    return types.int64(types.int64, types.int64), emit


@intrinsic
def make_plans(typing: Any, masks: Any, flip: Any, plans: Any) -> Typed:
    """For four masks, each xor `flip`: `plans[LANES*round + lane]` gets the bits that move in that round."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = builder.xor(builder.load(_block_at(builder, args[0]), align=8), _block_of(builder, [args[1]] * LANES))
        zeros = builder.shl(builder.xor(mask, _constant(-1)), _constant(1))
        for digit in range(ROUNDS):
            odd = zeros
            for step in range(ROUNDS):
                odd = builder.xor(odd, builder.shl(odd, _constant(1 << step)))
            moving = builder.and_(odd, mask)
            moved = builder.lshr(moving, _constant(1 << digit))
            builder.store(moving, _block_at(builder, args[2], LANES * digit), align=8)
            mask = builder.or_(builder.xor(mask, moving), moved)
            zeros = builder.and_(zeros, builder.xor(odd, _constant(-1)))
        return context.get_dummy_value()

    return types.void(masks, types.int64, plans), emit


@intrinsic
def pack_four(typing: Any, words: Any, mask: Any, plan: Any) -> Typed:
    """Four words under one mask, whose `plan` is a tuple with a word for each round."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = _block_of(builder, cgutils.unpack_tuple(builder, args[0]))
        block = builder.and_(block, _block_of(builder, [args[1]] * LANES))
        for digit, places in enumerate(cgutils.unpack_tuple(builder, args[2])):
            moving = builder.and_(block, _block_of(builder, [places] * LANES))
            block = builder.or_(builder.xor(block, moving), builder.lshr(moving, _constant(1 << digit)))
        return context.make_tuple(builder, words, [builder.extract_element(block, WORD(k)) for k in range(LANES)])

    return words(words, types.int64, plan), emit
