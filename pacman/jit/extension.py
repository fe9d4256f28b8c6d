"""Teaches Numba about `Struct`: a bare pointer with typed fields and methods."""

import ctypes
import inspect
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing import templates

from pacman.jit.annotations import Array, Row
from pacman.jit.layout import (
    SCALARS,
    Computed,
    Declaration,
    Shared,
    kind_of,
    layout_of,
    virtual_methods,
)

WORD = ir.IntType(64)
METHODS_OFFSET, SIZE_OFFSET = 8, 16


class StructType(types.Type):  # type: ignore[misc]
    def __init__(self, struct: type[Shared]) -> None:
        self.struct: Any = struct
        super().__init__(struct.__name__)

    @property
    def key(self) -> Any:
        return self.struct

    def can_convert_to(self, context: Any, other: Any) -> Any:
        is_base = isinstance(other, StructType) and issubclass(self.struct, other.struct)
        return Conversion.safe if is_base else None


def numba_type(hint: Any) -> Any:
    """The Numba type that an annotation stands for, or None."""
    if hint is type(None):
        return types.none
    if isinstance(hint, type) and issubclass(hint, ctypes.Structure):
        return numba.from_dtype(np.dtype(hint))
    return _type_of_kind(kind_of(hint))


def _type_of_kind(kind: Any) -> Any:
    if isinstance(kind, Array):
        of_structs = issubclass(kind.item, Shared)
        item = StructType(kind.item) if of_structs else numba.from_dtype(np.dtype(kind.item))
        return types.Array(item, kind.ndim, "C")
    if kind in SCALARS:
        return numba.from_dtype(np.dtype(SCALARS[kind]))
    return kind and StructType(kind)


extending.register_model(StructType)(extending.models.OpaqueModel)
extending.typeof_impl.register(Shared)(lambda value, _: StructType(type(value)))
extending.lower_cast(StructType, StructType)(lambda context, builder, old, new, value: value)


def _unbox(_: StructType, given: Any, c: Any) -> Any:
    """A struct, or its address. `boundary` has checked its kind."""
    builder, python = c.builder, c.pyapi
    pointer = cgutils.alloca_once(builder, cgutils.voidptr_t)
    is_address = builder.icmp_unsigned(
        "==", python.get_type(given), python.get_c_object("PyLong_Type")
    )
    with builder.if_else(is_address) as (address, struct):
        with address:
            builder.store(python.long_as_voidptr(given), pointer)
        with struct:
            number = python.object_getattr_string(given, "_address_")
            builder.store(python.long_as_voidptr(number), pointer)
            python.decref(number)
    return extending.NativeValue(builder.load(pointer))


extending.unbox(StructType)(_unbox)


def slot(builder: Any, struct: Any, offset: int, of_type: Any) -> Any:
    return builder.bitcast(builder.gep(struct, [WORD(offset)]), of_type.as_pointer())


def _is_users(context: Any, builder: Any) -> bool:
    return context.error_model.raise_on_fp_zero_division and bool(context.enable_boundscheck)


# Fields


class _Attributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, owner: StructType, name: str) -> Any:
        if field := layout_of(owner.struct).fields.get(name):
            return _type_of_kind(field.kind)
        member = inspect.getattr_static(owner.struct, name, None)
        if isinstance(member, Computed):
            return member.compiled.dispatcher.nopython_signatures[0].return_type
        if name in virtual_methods(owner.struct):
            return types.BoundFunction(_virtual_template(owner.struct, name), owner)
        if isinstance(member, Declaration):
            return types.BoundFunction(_direct_template(member, member.dispatcher), owner)
        return None


def get_field(context: Any, builder: Any, owner: StructType, struct: Any, name: str) -> Any:
    layout = layout_of(owner.struct)
    if name not in layout.fields:
        getter = inspect.getattr_static(owner.struct, name).compiled
        return call_directly(context, builder, getter.dispatcher, [struct])
    field, offset = layout.fields[name], getattr(layout.block, name).offset
    kind, field_type = field.kind, _type_of_kind(field.kind)
    if not isinstance(kind, Array):
        place = slot(builder, struct, offset, context.get_data_type(field_type))
        value = context.unpack_value(builder, field_type, place)
        if not (field.is_scalar or field.is_ours):
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, value)):
                context.call_conv.return_user_exc(builder, AttributeError, (f"{name} isn't set",))
        return value
    start, *shape = (
        builder.load(slot(builder, struct, offset + 8 * i, WORD)) for i in range(1 + kind.ndim)
    )
    data = builder.gep(struct, [start]) if kind.owned else builder.inttoptr(start, struct.type)
    return array_at(context, builder, field_type, data, shape)


def array_at(context: Any, builder: Any, array_type: Any, data: Any, shape: list[Any]) -> Any:
    item = context.get_data_type(array_type.dtype)
    strides = [WORD(context.get_abi_sizeof(item))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(array_type)(context, builder)
    data = builder.bitcast(data, item.as_pointer())
    # With no meminfo, the array is never reference-counted.
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
    )
    return array._getvalue()


def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    (owner, given), (struct, value) = signature.args, args
    layout = layout_of(owner.struct)
    if (field := layout.fields.get(name)) is None or (field.limit and _is_users(context, builder)):
        raise numba.TypingError(f"compiled code can't assign {name}")
    if field.is_lent:
        array = context.make_array(given)(context, builder, value)
        words = builder.ptrtoint(array.data, WORD), *cgutils.unpack_tuple(builder, array.shape)
        for i, word in enumerate(words):
            builder.store(
                word, slot(builder, struct, getattr(layout.block, name).offset + 8 * i, WORD)
            )
        return
    if isinstance(field.kind, Array):
        raise numba.TypingError(f"compiled code can't replace the array {name}: write {name}[:]")
    if not field.is_scalar:
        raise numba.TypingError(
            f"compiled code can't keep a state in {name}, since later moves overwrite it: "
            "keep the numbers that you need from it"
        )
    if field.kind is int and isinstance(given, types.Float):
        raise numba.TypingError(f"{name} is an int, and would lose the fraction")
    field_type = _type_of_kind(field.kind)
    place = slot(
        builder, struct, getattr(layout.block, name).offset, context.get_data_type(field_type)
    )
    context.pack_value(builder, field_type, context.cast(builder, value, given, field_type), place)


templates.infer_getattr(_Attributes)
extending.lower_getattr_generic(StructType)(get_field)
extending.lower_setattr_generic(StructType)(_set_field)


# Methods


@cache
def _virtual_template(struct: type[Shared], name: str) -> Any:
    """An override of ours is called directly, unless the table shows that it is overridden too."""
    methods = virtual_methods(struct)
    _, *parameters, returns = (numba_type(hint) for hint in methods[name].hints.values())

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        table = builder.load(slot(builder, args[0], METHODS_OFFSET, cgutils.voidptr_t))
        row = slot(builder, table, 16 * list(methods).index(name), WORD)
        usual = getattr(struct, name)
        if not (isinstance(usual, Declaration) and usual.is_ours and not usual.is_virtual):
            return call_row(context, builder, row, signature, args)
        result = cgutils.alloca_once(builder, context.get_value_type(signature.return_type))
        is_usual = builder.icmp_signed(
            "==", builder.load(builder.gep(row, [WORD(1)])), WORD(usual.mark)
        )
        with builder.if_else(is_usual, likely=True) as (not_overridden, overridden):
            with not_overridden:
                builder.store(call_directly(context, builder, usual.dispatcher, args), result)
            with overridden:
                builder.store(call_row(context, builder, row, signature, args), result)
        return builder.load(result)

    class Template(templates.ConcreteTemplate):  # type: ignore[misc]
        key = (struct, name)
        cases = (templates.signature(returns, *parameters, recvr=StructType(struct)),)

    extending.lower_builtin(Template.key, types.VarArg(types.Any))(lower)
    return Template


@cache
def _direct_template(method: Declaration, dispatcher: Any) -> Any:
    def kinds(receiver: StructType, *others: Any) -> tuple[Any, ...]:
        return StructType(method.owner or receiver.struct), *map(types.unliteral, others)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return call_directly(context, builder, dispatcher, args, kinds(*signature.args))

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = (method.function.__qualname__, dispatcher)

        def generic(self, args: Any, keywords: Any) -> Any:
            hints = [*method.hints.values()][1:]
            given = kinds(
                self.this,
                *(
                    types.int64
                    if hint is Row and hasattr(getattr(kind, "struct", 0), "_index_")
                    else kind
                    for kind, hint in zip(args, [*hints, *args], strict=False)
                ),
            )
            if dispatcher._can_compile:
                dispatcher.compile(given)
            known = dispatcher.nopython_signatures
            if found := self.context.resolve_overload(self.key, known, given, keywords):
                return templates.signature(found.return_type, *found.args[1:], recvr=self.this)
            return None

    extending.lower_builtin(Template.key, types.VarArg(types.Any))(lower)
    return Template


def call_directly(context: Any, builder: Any, dispatcher: Any, args: Any, kinds: Any = None) -> Any:
    result = dispatcher.overloads[kinds or dispatcher.signatures[0]]
    context.add_linking_libs([result.library])
    return context.call_internal(builder, result.fndesc, result.signature, args)


def call_row(context: Any, builder: Any, row: Any, signature: Any, args: Any) -> Any:
    """Call a row of a `CallTable`. A compiled function never looks at the extra argument."""
    address, extra = (builder.load(builder.gep(row, [WORD(i)])) for i in range(2))
    convention, kinds = context.call_conv, (*signature.args, types.int64)
    shape = convention.get_function_type(signature.return_type, kinds)
    function = builder.inttoptr(address, shape.as_pointer())
    status, value = convention.call_function(
        builder, function, signature.return_type, kinds, [*args, extra]
    )
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return value
