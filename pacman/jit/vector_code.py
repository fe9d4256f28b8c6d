"""Machine code for `vectors`. LLVM fits it to the registers that the processor has."""

import operator
from collections.abc import Callable, Sequence

from llvmlite import ir
from numba import extending, types
from numba.core.base import BaseContext
from numba.core.typing.templates import Signature

from pacman.jit import vectors
from pacman.jit.operations import primitive, typed
from pacman.jit.vectors import WIDTH

NUMBERS, LANE = ir.VectorType(ir.FloatType(), WIDTH), ir.IntType(32)
Values = Sequence[ir.Value]


class VectorType(types.Type):  # type: ignore[misc]
    pass


VECTOR = VectorType("Vector")
extending.register_model(VectorType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, NUMBERS)
)


def _lanes(builder: ir.IRBuilder, vector: ir.Value, lanes: Sequence[int]) -> ir.Value:
    return builder.shuffle_vector(vector, vector, ir.VectorType(LANE, len(lanes))(list(lanes)))


def _row(context: BaseContext, builder: ir.IRBuilder, kinds: Signature, args: Values) -> ir.Value:
    data = context.make_array(kinds.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, NUMBERS.as_pointer()), [args[1]])


def _load(context: BaseContext, builder: ir.IRBuilder, kinds: Signature, args: Values) -> ir.Value:
    return builder.load(_row(context, builder, kinds, args), align=4)


def _store(context: BaseContext, builder: ir.IRBuilder, kinds: Signature, args: Values) -> ir.Value:
    builder.store(args[2], _row(context, builder, kinds, args), align=4)
    return context.get_dummy_value()


def _is_positive(_: BaseContext, builder: ir.IRBuilder, kinds: Signature, args: Values) -> ir.Value:
    zeros, ones = NUMBERS([0.0] * WIDTH), NUMBERS([1.0] * WIDTH)
    return builder.select(builder.fcmp_ordered(">", args[0], zeros), ones, zeros)


def _dot(_: BaseContext, builder: ir.IRBuilder, kinds: Signature, args: Values) -> ir.Value:
    """Halves are added in a fixed order, so every processor rounds alike."""
    terms = builder.fmul(*args)
    while half := terms.type.count // 2:
        low, high = (_lanes(builder, terms, range(start, start + half)) for start in (0, half))
        terms = builder.fadd(low, high)
    return builder.fpext(builder.extract_element(terms, LANE(0)), ir.DoubleType())


def _arithmetic(operation: Callable[..., object], instruction: str) -> None:
    def signature(_: object, left: types.Type, right: types.Type) -> Signature | None:
        return VECTOR(left, right if right == VECTOR else types.float32) if left == VECTOR else None

    def lower(_: BaseContext, builder: ir.IRBuilder, kinds: Signature, args: Values) -> ir.Value:
        left, right = args
        if kinds.args[1] != VECTOR:
            alone = builder.insert_element(NUMBERS(ir.Undefined), right, LANE(0))
            right = _lanes(builder, alone, [0] * WIDTH)
        return getattr(builder, instruction)(left, right)

    typed(operation, signature)
    extending.lower_builtin(operation, VectorType, types.Any)(lower)


primitive(vectors.load, VECTOR, _load)
primitive(vectors.store, types.none, _store)
primitive(vectors.is_positive, VECTOR, _is_positive)
primitive(vectors.dot, types.float64, _dot)
_arithmetic(operator.add, "fadd")
_arithmetic(operator.iadd, "fadd")
_arithmetic(operator.mul, "fmul")
