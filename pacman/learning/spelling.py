"""A function's bytecode as words that patterns can search, alike in every version of Python.

`a = self.Q[s, 0]` is `$self .Q $s #0 ,2 [] =$a`. A line of source is a line of words.
"""

import dis
from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import CodeType, FunctionType

_IDLE = ("COPY", "SWAP", "PRECALL", "PUSH_NULL", "EXTENDED_ARG", "NOP", "NOT_TAKEN")
_WORDS = {
    "RETURN_VALUE": "return",
    "BINARY_SUBSCR": "[]",
    "STORE_SUBSCR": "[]",
    "CALL": "()",
    "CONTAINS_OP": "in",
}


def spelled(functions: Iterable[FunctionType]) -> str:
    return "".join(_spelled(function.__code__) for function in functions)


@lru_cache(1024)
def _spelled(code: CodeType) -> str:
    steps = {step.offset: step for step in dis.get_instructions(code)}
    text, line = "", None
    for step in steps.values():
        # Both branches of `x if c else y` are followed by what is done with the result.
        for word in _words(steps[step.argval] if step.opname == "JUMP_FORWARD" else step):
            before, line = line, step.positions and step.positions.lineno
            text += (" " if line == before else "\n") + word
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return text + "\n" + "".join(map(_spelled, inner))


def _words(step: dis.Instruction) -> Iterator[str]:
    name, value = step.opname, step.argval
    if name in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR"):
        yield f"{'=' * name.startswith('STORE')}.{value}"
    elif name.startswith(("LOAD_", "STORE_")) and name.split("_")[1] in ("FAST", "DEREF", "GLOBAL"):
        verbs = [part for part in name.split("_") if part in ("LOAD", "STORE")]  # it may be two
        for verb, variable in zip(verbs, value if len(verbs) > 1 else [value], strict=True):
            yield f"{'=' * (verb == 'STORE')}${variable}"
    elif name in ("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT"):
        yield f"#{value}" if isinstance(value, int | float | None) else "#other"
    elif name == "BUILD_TUPLE":
        yield f",{value}"
    elif name == "BINARY_OP":
        yield step.argrepr
    elif name not in _IDLE:
        yield _WORDS.get(name, name)
