"""A user's compiled function that calls itself without end gets a RecursionError, as in Python."""

import ctypes
from typing import Any

from numba import extending, types
from numba.core import compiler, compiler_machinery, ir, untyped_passes

from pacman.jit.extension import WORD
from pacman.jit.operations import Pipeline

ROOM = 1_000_000  # bytes of stack; a thread has at least twice that
LARGEST_FRAME = 100_000  # a longer step than this is to another thread's stack
_places = (ctypes.c_int64 * 2)()  # on the stack: where this descent began, and its last call


@extending.intrinsic  # type: ignore[untyped-decorator]
def _check_stack(_: object) -> Any:
    def lower(context: Any, builder: Any, *_: object) -> Any:
        top, last = (
            builder.inttoptr(WORD(ctypes.addressof(_places) + at), WORD.as_pointer())
            for at in (0, 8)
        )
        here = builder.ptrtoint(builder.alloca(WORD), WORD)
        step = builder.sub(builder.load(last), here)
        goes_on = builder.icmp_unsigned("<", step, WORD(LARGEST_FRAME))
        below = builder.sub(builder.load(top), here)
        is_back = builder.icmp_unsigned("<", below, WORD(ROOM))
        goes_on = builder.and_(goes_on, builder.icmp_signed(">=", below, WORD(0)))
        builder.store(builder.select(builder.or_(goes_on, is_back), builder.load(top), here), top)
        builder.store(here, last)
        used = builder.sub(builder.load(top), here)
        with builder.if_then(builder.icmp_signed(">", used, WORD(ROOM)), likely=False):
            builder.store(WORD(0), last)
            message = ("maximum recursion depth exceeded",)
            context.call_conv.return_user_exc(builder, RecursionError, message)
        return context.get_dummy_value()

    return types.none(), lower


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _CheckOnEntry(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "check_stack_on_entry"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        block = state.func_ir.blocks[min(state.func_ir.blocks)]
        check, result = (block.scope.redefine(name, block.loc) for name in ("$check", "$checked"))
        block.body[:0] = [
            ir.Assign(ir.Global("check", _check_stack, block.loc), check, block.loc),
            ir.Assign(ir.Expr.call(check, (), (), block.loc), result, block.loc),
        ]
        return True


class UsersPipeline(Pipeline):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_CheckOnEntry, untyped_passes.FixupArgs)
        passes.finalize()
        return [passes]
