"""Teaches Numba about `Struct`: a bare pointer with typed fields and methods."""

import ctypes
import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing import templates

from pacman.jit import callback, primitives
from pacman.jit.arrays import Array
from pacman.jit.function import Compiled, compiled_property
from pacman.jit.struct import SCALARS, Struct, kind_of, layout_of, virtual_methods

WORD = ir.IntType(64)
METHODS_OFFSET, SIZE_OFFSET, FIELDS_OFFSET = 8, 16, 24


class StructType(types.Type):  # type: ignore[misc]
    def __init__(self, struct: type[Struct]) -> None:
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
        of_structs = issubclass(kind.item, Struct)
        item = StructType(kind.item) if of_structs else numba.from_dtype(np.dtype(kind.item))
        return types.Array(item, kind.ndim, "C")
    if kind in SCALARS:
        return numba.from_dtype(np.dtype(SCALARS[kind]))
    return kind and StructType(kind)


extending.register_model(StructType)(extending.models.OpaqueModel)
extending.typeof_impl.register(Struct)(lambda value, _: StructType(type(value)))
extending.lower_cast(StructType, StructType)(lambda context, builder, old, new, value: value)


def _unbox(_: StructType, struct: Any, c: Any) -> Any:
    number = c.pyapi.object_getattr_string(struct, "_address")
    pointer = cgutils.alloca_once(c.builder, cgutils.voidptr_t)
    with c.builder.if_then(cgutils.is_not_null(c.builder, number), likely=True):
        c.builder.store(c.pyapi.long_as_voidptr(number), pointer)
        c.pyapi.decref(number)
    return extending.NativeValue(c.builder.load(pointer), cgutils.is_null(c.builder, number))


extending.unbox(StructType)(_unbox)


def _slot(builder: Any, struct: Any, offset: int, of_type: Any) -> Any:
    return builder.bitcast(builder.gep(struct, [WORD(offset)]), of_type.as_pointer())


# Fields


class _Attributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, owner: StructType, name: str) -> Any:
        if kind := layout_of(owner.struct).kinds.get(name):
            return _type_of_kind(kind)
        member = inspect.getattr_static(owner.struct, name, None)
        if isinstance(member, compiled_property):
            return member.getter.dispatcher.nopython_signatures[0].return_type
        if isinstance(member, Compiled) or name in virtual_methods(owner.struct):
            return types.BoundFunction(_method_template(owner.struct, name), owner)
        return None


def _get_field(context: Any, builder: Any, owner: StructType, struct: Any, name: str) -> Any:
    layout = layout_of(owner.struct)
    if name not in layout.kinds:
        getter = inspect.getattr_static(owner.struct, name).getter
        return _call_directly(context, builder, getter, [struct])
    kind, offset = layout.kinds[name], getattr(layout.block, name).offset
    field = _type_of_kind(kind)
    if not isinstance(kind, Array):
        slot = _slot(builder, struct, offset, context.get_data_type(field))
        return context.unpack_value(builder, field, slot)
    start, *shape = (
        builder.load(_slot(builder, struct, offset + 8 * i, WORD)) for i in range(1 + kind.ndim)
    )
    data = builder.gep(struct, [start]) if kind.owned else builder.inttoptr(start, struct.type)
    item = context.get_data_type(field.dtype)
    strides = [WORD(context.get_abi_sizeof(item))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(field)(context, builder)
    data = builder.bitcast(data, item.as_pointer())
    # With no meminfo, the array is never reference-counted.
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
    )
    return array._getvalue()


def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    (owner, given), (struct, value) = signature.args, args
    layout = layout_of(owner.struct)
    if isinstance(layout.kinds[name], Array):
        raise numba.TypingError(
            f"compiled code can't replace the array {name}; assign to its items"
        )
    field = _type_of_kind(layout.kinds[name])
    slot = _slot(builder, struct, getattr(layout.block, name).offset, context.get_data_type(field))
    context.pack_value(builder, field, context.cast(builder, value, given, field), slot)


templates.infer_getattr(_Attributes)
extending.lower_getattr_generic(StructType)(_get_field)
extending.lower_setattr_generic(StructType)(_set_field)


# Methods


@cache
def _method_template(struct: type[Struct], name: str) -> Any:
    virtuals = virtual_methods(struct)
    method = virtuals.get(name) or getattr(struct, name)
    _, *parameters, returns = (numba_type(hint) for hint in method.hints.values())
    if name not in virtuals:
        _, *parameters = method.dispatcher.nopython_signatures[0].args
        returns = method.dispatcher.nopython_signatures[0].return_type

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if name not in virtuals:
            return _call_directly(context, builder, method, args)
        table = builder.load(_slot(builder, args[0], METHODS_OFFSET, cgutils.voidptr_t))
        address = builder.load(_slot(builder, table, 8 * list(virtuals).index(name), WORD))
        return _call_address(context, builder, address, signature, args)

    class Template(templates.ConcreteTemplate):  # type: ignore[misc]
        key = (struct, name)
        cases = (templates.signature(returns, *parameters, recvr=StructType(struct)),)

    extending.lower_builtin(Template.key, types.VarArg(types.Any))(lower)
    return Template


def _call_directly(context: Any, builder: Any, method: Compiled, args: Any) -> Any:
    (result,) = method.dispatcher.overloads.values()
    context.add_linking_libs([result.library])
    return context.call_internal(builder, result.fndesc, result.signature, args)


def _call_address(context: Any, builder: Any, address: Any, signature: Any, args: Any) -> Any:
    convention = context.call_conv
    shape = convention.get_function_type(signature.return_type, signature.args)
    function = builder.inttoptr(address, shape.as_pointer())
    status, value = convention.call_function(
        builder, function, signature.return_type, signature.args, args
    )
    with cgutils.if_unlikely(builder, status.is_error):
        with builder.if_then(
            builder.icmp_signed("==", status.code, status.code.type(callback.FAILED))
        ):
            convention.return_user_exc(builder, callback.CallbackFailed)
        convention.return_status_propagate(builder, status)
    return value


# The primitives


def _primitive(stub: Callable[..., Any], returns: Any, lower: Callable[..., Any]) -> None:
    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = stub

        def generic(self, args: Any, keywords: Any) -> Any:
            return returns(*args)

    templates.infer_global(stub, types.Function(Template))
    extending.lower_builtin(stub, types.VarArg(types.Any))(lower)


def _overwrite(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    size = builder.load(_slot(builder, args[1], SIZE_OFFSET, WORD))
    target, source = (builder.gep(struct, [WORD(FIELDS_OFFSET)]) for struct in args)
    with builder.if_then(builder.icmp_unsigned("!=", target, source)):
        cgutils.raw_memcpy(builder, target, source, builder.sub(size, WORD(FIELDS_OFFSET)), 1)
    return context.get_dummy_value()


def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    callee = signature.return_type(*signature.args[1:])
    return _call_address(context, builder, args[0], callee, args[1:])


def _borrow(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    array.meminfo = array.meminfo.type(None)
    return array._getvalue()


_primitive(primitives.borrow, lambda array: templates.signature(array, array), _borrow)
_primitive(primitives.overwrite, types.none, _overwrite)
_primitive(primitives.call, types.float64, _call)


def _float_of_condition(x: Any) -> Any:
    """`float(a < b)` is the natural way to write a feature, and Numba lacks it."""
    return (lambda x: 1.0 * x) if isinstance(x, types.Boolean) else None


_float_of_condition.__annotations__ = {}  # Numba wants the same signature as the lambda's
extending.overload(float)(_float_of_condition)
