"""The machine code through which compiled code calls plain Python.

It is called as a compiled function is, with the Python function as one more argument. A Python
exception stays raised and unwinds the compiled callers, which a ctypes callback can't arrange.
"""

import ctypes
from functools import cache
from typing import Any

# Each level takes some of the C stack, which `sys.setrecursionlimit` doesn't enlarge.
DEEPEST = 400
_depth = ctypes.c_int64()
_retired: list[object] = []
_TOO_DEEP = ctypes.create_string_buffer(b"maximum recursion depth exceeded")
_engines: list[Any] = []  # they own the machine code


def retire(value: object) -> None:
    """Keep a replaced array alive while compiled code further up the stack may still use it."""
    if _depth.value:
        _retired.append(value)
    else:
        _retired.clear()


@cache
def address(parameters: tuple[type, ...], returns: type | None) -> int:
    """Each parameter is `int`, `float`, `bool`, or `object` for a struct."""
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(opt=0)
    engine = binding.create_mcjit_compiler(
        binding.parse_assembly(str(_module(parameters, returns))), machine
    )
    engine.finalize_object()
    _engines.append(engine)
    return int(engine.get_function_address("trampoline"))


def _module(parameters: tuple[type, ...], returns: type | None) -> Any:
    from llvmlite import ir

    status, word, double, void = ir.IntType(32), ir.IntType(64), ir.DoubleType(), ir.VoidType()
    machine_type = {int: word, float: double, bool: ir.IntType(8), object: word}
    module = ir.Module()
    shape = ir.FunctionType(status, [word, word, *(machine_type[p] for p in parameters), word])
    function = ir.Function(module, shape, "trampoline")
    result_slot, _error_slot, *arguments, callee = function.args
    builder = ir.IRBuilder(function.append_basic_block())

    def at(place: Any, of_type: Any) -> Any:
        return builder.inttoptr(place, of_type.as_pointer())

    def python(name: str, gives: Any, *values: Any) -> Any:
        place = ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value
        return builder.call(
            at(word(place), ir.FunctionType(gives, [v.type for v in values])), values
        )

    def box(kind: type, value: Any) -> Any:
        if kind is object:  # a struct's memory starts with its Python object
            python("Py_IncRef", void, struct := builder.load(at(value, word)))
            return struct
        if kind is bool:
            return python("PyBool_FromLong", word, builder.zext(value, word))
        return python("PyFloat_FromDouble" if kind is float else "PyLong_FromLongLong", word, value)

    def leave(code: int) -> None:
        python("PyGILState_Release", void, lock)
        builder.ret(status(code))

    raised = -1  # Numba's status for an exception that Python already holds
    lock = python("PyGILState_Ensure", status)
    depth = at(word(ctypes.addressof(_depth)), word)
    with builder.if_then(builder.icmp_signed(">=", builder.load(depth), word(DEEPEST))):
        python("PyErr_SetString", void, word(id(RecursionError)), word(ctypes.addressof(_TOO_DEEP)))
        leave(raised)
    boxed = python("PyTuple_New", word, word(len(parameters)))
    for index, (kind, value) in enumerate(zip(parameters, arguments, strict=True)):
        python("PyTuple_SetItem", status, boxed, word(index), box(kind, value))
    builder.store(builder.add(builder.load(depth), word(1)), depth)
    result = python("PyObject_CallObject", word, callee, boxed)
    builder.store(builder.sub(builder.load(depth), word(1)), depth)
    python("Py_DecRef", void, boxed)
    with builder.if_then(builder.icmp_unsigned("==", result, word(0))):
        leave(raised)
    if returns is float:
        builder.store(python("PyFloat_AsDouble", double, result), at(result_slot, double))
    elif returns is not None:
        number = builder.trunc(python("PyLong_AsLongLong", word, result), machine_type[returns])
        builder.store(number, at(result_slot, machine_type[returns]))
    python("Py_DecRef", void, result)
    leave(0)
    return module
