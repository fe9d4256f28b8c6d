"""Operations that exist in compiled code only. `extension` gives them their machine code."""

from typing import TypeVar

from pacman.jit.struct import Struct

T = TypeVar("T")


def overwrite(target: Struct, source: Struct) -> None:
    """Copy `source`, owned arrays included, over a struct of the same class and sizes."""
    raise TypeError("overwrite works in compiled code only; use source.copy()")


def call(address: int, struct: Struct, number: int) -> float:
    """Call the function at an address that `address_of` gave."""
    raise TypeError("call works in compiled code only")


def borrow(array: T) -> T:
    """An argument's array without its reference count, which a hot loop would keep updating."""
    raise TypeError("borrow works in compiled code only")
