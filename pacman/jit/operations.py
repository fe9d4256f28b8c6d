"""Machine code for the primitives, and for two things that Python has and Numba lacks."""

import operator
import threading
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import extending, types
from numba.core import cgutils, compiler, imputils
from numba.core.typing import templates

from pacman.jit import primitives
from pacman.jit.extension import (
    SIZE_OFFSET,
    WORD,
    StructType,
    array_at,
    call_directly,
    call_row,
    get_field,
    slot,
)
from pacman.jit.layout import HEADER_BYTES


def typed(function: Callable[..., Any], signature: Callable[..., Any]) -> None:
    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            return signature(self.context, *args)

    templates.infer_global(function, types.Function(Template))


def primitive(stub: Callable[..., Any], returns: Any, lower: Callable[..., Any]) -> None:
    """`returns` is a type, or gives it from the first argument's."""

    def signature(_: Any, *args: Any) -> Any:
        result = returns if isinstance(returns, types.Type) else returns(args[0])
        return result(*(types.int64 if isinstance(a, types.Integer) else a for a in args))

    typed(stub, signature)
    extending.lower_builtin(stub, types.VarArg(types.Any))(lower)


def _overwrite(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    room, size = (builder.load(slot(builder, struct, SIZE_OFFSET, WORD)) for struct in args)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned("!=", room, size)):
        context.call_conv.return_user_exc(builder, ValueError, (primitives.MISFIT,))
    target, source = (builder.gep(struct, [WORD(HEADER_BYTES)]) for struct in args)
    with builder.if_then(builder.icmp_unsigned("!=", target, source)):
        cgutils.raw_memcpy(builder, target, source, builder.sub(size, WORD(HEADER_BYTES)), 1)
    return context.get_dummy_value()


def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    rows = get_field(context, builder, signature.args[0], args[0], "rows")
    first = context.make_array(types.int64[:, ::1])(context, builder, rows).data
    row = builder.gep(first, [builder.mul(args[1], WORD(2))])
    return call_row(context, builder, row, types.float64(*signature.args[2:]), args[2:])


def _borrow(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    array.meminfo = array.meminfo.type(None)
    return array._getvalue()


def _front(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return array_at(context, builder, signature.return_type, data, [args[1]])


def _scratch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = builder.alloca(context.get_data_type(types.float64), args[0])
    return array_at(context, builder, signature.return_type, data, [args[0]])


def _clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    cgutils.memset(builder, array.data, builder.mul(array.nitems, array.itemsize), 0)
    return context.get_dummy_value()


def _peek(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if binding.get_process_triple().startswith("x86"):
        pause = ir.FunctionType(ir.VoidType(), [])
        builder.call(builder.module.declare_intrinsic("llvm.x86.sse2.pause", fnty=pause), [])
    else:
        builder.fence("seq_cst")
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.load_atomic(data, "acquire", 8)


def _exchange(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.extract_value(builder.cmpxchg(data, args[1], args[2], "seq_cst"), 1)


primitive(primitives.clear, types.none, _clear)
primitive(primitives.peek, types.int64, _peek)
primitive(primitives.exchange, types.boolean, _exchange)
primitive(primitives.borrow, lambda array: array, _borrow)
primitive(primitives.front, lambda array: array, _front)
primitive(primitives.overwrite, types.none, _overwrite)
primitive(primitives.call, types.float64, _call)
primitive(primitives.scratch, types.float64[::1], _scratch)


# primitives.items


class Items(types.SimpleIterableType):  # type: ignore[misc]
    def __init__(self, owner: StructType) -> None:
        super().__init__(f"items({owner.struct.__module__}.{owner})", ItemIterator(owner))


class ItemIterator(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, owner: StructType) -> None:
        self.owner = owner
        item = owner.struct._item_.dispatcher.nopython_signatures[0].return_type
        super().__init__(f"iter({owner.struct.__module__}.{owner})", item)


class _RangeModel(extending.models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        number = types.int64
        start = number if isinstance(kind, Items) else types.EphemeralPointer(number)
        members = [("struct", types.voidptr), ("key", number), ("start", start), ("stop", number)]
        super().__init__(manager, kind, members)


def _range(context: Any, builder: Any, kind: Any, *values: Any) -> Any:
    made = cgutils.create_struct_proxy(kind)(context, builder)
    made.struct, made.key, made.start, made.stop = values
    return made._getvalue()


def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items = cgutils.create_struct_proxy(signature.args[0])(context, builder, args[0])
    cursor = cgutils.alloca_once_value(builder, items.start)
    return _range(
        context, builder, signature.return_type, items.struct, items.key, cursor, items.stop
    )


def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    items = cgutils.create_struct_proxy(signature.args[0])(context, builder, args[0])
    index = builder.load(items.start)
    result.set_valid(is_valid := builder.icmp_signed("<", index, items.stop))
    with builder.if_then(is_valid):
        item = signature.args[0].owner.struct._item_.dispatcher
        result.yield_(call_directly(context, builder, item, [items.struct, items.key, index]))
        # The step is 1. Hiding that keeps LLVM from unrolling a loop of two or three rounds.
        step = builder.add(WORD(1), builder.lshr(builder.xor(index, items.stop), WORD(63)))
        builder.store(builder.add(index, step), items.start)


extending.register_model(Items)(_RangeModel)
extending.register_model(ItemIterator)(_RangeModel)
extending.lower_builtin("getiter", Items)(_iterate)
extending.lower_builtin("iternext", ItemIterator)(
    imputils.iternext_impl(imputils.RefType.NEW)(_next)
)
primitive(
    primitives.items,
    Items,
    lambda c, b, signature, args: _range(c, b, signature.return_type, *args),
)


# A struct that has `__index__` can index an array, by the field that its `_index_` names.


def _as_number(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_as_number(part) for part in index])
    return (
        types.uint64
        if isinstance(index, StructType) and hasattr(index.struct, "_index_")
        else index
    )


def _indexing(operation: Callable[..., Any]) -> None:
    def signature(context: Any, array: Any, index: Any, *value: Any) -> Any:
        if not isinstance(array, types.Array) or _as_number(index) == index:
            return None
        return context.resolve_function_type(operation, (array, _as_number(index), *value), {})

    typed(operation, signature)


def _to_number(context: Any, builder: Any, old: StructType, new: Any, struct: Any) -> Any:
    return context.cast(
        builder, get_field(context, builder, old, struct, old.struct._index_), types.int64, new
    )


_indexing(operator.getitem)
_indexing(operator.setitem)
extending.lower_cast(StructType, types.Integer)(_to_number)


# `float(a < b)` is the natural way to write a feature. Other Numba code doesn't get it from us.


class _Compiling(threading.local):
    depth = 0


_compiling = _Compiling()


class Pipeline(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        _compiling.depth += 1
        try:
            return super().compile_extra(function)
        finally:
            _compiling.depth -= 1


def _float_of_condition(_: Any, *args: Any) -> Any:
    is_condition = len(args) == 1 and isinstance(args[0], types.Boolean)
    return types.float64(types.int64) if is_condition and _compiling.depth else None


typed(float, _float_of_condition)
