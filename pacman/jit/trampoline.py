"""The machine code through which compiled code calls plain Python.

It is called as a compiled function is, with the Python function as one more argument. A Python
exception stays raised and unwinds the compiled callers, which a ctypes callback can't arrange.
"""

import ctypes
import itertools
from functools import cache
from typing import Any

# Each level takes some of the C stack, which `sys.setrecursionlimit` doesn't enlarge.
DEEPEST = 400
_depth = ctypes.c_int64()
_retired: list[object] = []
_TOO_DEEP = ctypes.create_string_buffer(b"maximum recursion depth exceeded")
_names = itertools.count()


def retire(value: object) -> None:
    """Keep a replaced array alive while compiled code further up the stack may still use it."""
    if _depth.value:
        _retired.append(value)
    else:
        _retired.clear()


@cache
def address(parameters: tuple[type, ...], returns: type | None) -> int:
    """Each parameter is `int`, `float`, `bool`, or `object` for a struct."""
    return _machine_code(_calling_python(parameters, returns))


@cache
def forwarding_address(parameters: tuple[type, ...]) -> int:
    """This one's Python function takes nothing, and gives the address to pass the call on to."""
    from llvmlite import ir

    status, word = ir.IntType(32), ir.IntType(64)
    function, builder = _function(ir.Module(), parameters)
    asking = ir.FunctionType(status, [word, word, word]).as_pointer()
    answer = builder.alloca(word)
    arguments = builder.ptrtoint(answer, word), function.args[1], function.args[-1]
    outcome = builder.call(builder.inttoptr(word(address((), int)), asking), arguments)
    with builder.if_then(builder.icmp_signed("!=", outcome, status(0))):
        builder.ret(outcome)
    builder.ret(builder.call(builder.inttoptr(builder.load(answer), function.type), function.args))
    return _machine_code(function)


def _machine_type(kind: type) -> Any:
    from llvmlite import ir

    return ir.DoubleType() if kind is float else ir.IntType(8 if kind is bool else 64)


def _function(module: Any, parameters: tuple[type, ...]) -> tuple[Any, Any]:
    """As Numba's are: status = f(&result, &error, *arguments), and then our extra one."""
    from llvmlite import ir

    shape = ir.FunctionType(ir.IntType(32), [*map(_machine_type, (int, int, *parameters, int))])
    function = ir.Function(module, shape, f"pacman_trampoline_{next(_names)}")
    return function, ir.IRBuilder(function.append_basic_block())


@cache
def _engine() -> Any:
    """It owns the machine code."""
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(opt=0)
    return binding.create_mcjit_compiler(binding.parse_assembly(""), machine)


def _machine_code(function: Any) -> int:
    from llvmlite import binding

    _engine().add_module(binding.parse_assembly(str(function.module)))
    _engine().finalize_object()
    return int(_engine().get_function_address(function.name))


def _calling_python(parameters: tuple[type, ...], returns: type | None) -> Any:
    from llvmlite import ir

    status, word, double, void = ir.IntType(32), ir.IntType(64), ir.DoubleType(), ir.VoidType()
    function, builder = _function(ir.Module(), parameters)
    result_slot, _error_slot, *arguments, callee = function.args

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
        number = builder.trunc(python("PyLong_AsLongLong", word, result), _machine_type(returns))
        builder.store(number, at(result_slot, _machine_type(returns)))
    python("Py_DecRef", void, result)
    leave(0)
    return function
