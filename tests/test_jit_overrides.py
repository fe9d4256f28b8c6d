"""Compiled callers of `@virtual` methods, whose overrides may be plain Python."""

import copy

import numpy as np
import pytest

from pacman.errors import PluginError
from pacman.jit import (
    Struct,
    compiled,
    virtual,
)


class Judge(Struct):
    calls: int

    @virtual
    def score(self, x: int) -> float:
        return 1.5 * x

    @virtual
    def accepts(self, x: int, strictly: bool) -> bool:
        return False

    @compiled
    def total(self, count: int) -> float:
        total = 0.0
        for x in range(count):
            total += self.score(x)
            self.calls += 1
        return total

    @compiled
    def verdict(self, x: int) -> int:
        return 10 * int(self.accepts(x, x > 5)) + (1 if self.accepts(x, x <= 5) else 0)


@compiled
def total_of(judge: Judge, count: int) -> float:
    return judge.total(count)


@compiled
def verdict_of(judge: Judge, x: int) -> int:
    return judge.verdict(x)


class Fast(Judge):
    @compiled
    def score(self, x: int) -> float:
        return 10.0 * x


class Plain(Judge):
    bonus = 0

    def score(self, x):
        return super().score(x) + self.bonus + 100


def test_one_compiled_caller_reaches_each_kind_of_override():
    assert [total_of(kind(), 3) for kind in (Judge, Fast, Plain)] == [4.5, 30, 304.5]


def test_a_copys_plain_override_gets_the_copy_as_self():
    judge = Plain()
    twin = copy.copy(judge)
    twin.bonus = 7
    assert (total_of(judge, 1), total_of(twin, 1)) == (100, 107)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [(True, 11), (False, 0), (np.True_, 11), (np.False_, 0), (256, 11), (None, 0)],
)
def test_a_plain_override_returns_a_bool_by_its_truth(answer, verdict):
    class Fixed(Judge):
        def accepts(self, x, strictly):
            return answer

    assert verdict_of(Fixed(), 0) == verdict


def test_a_plain_override_takes_a_real_bool():
    seen = []

    class Echo(Judge):
        def accepts(self, x, strictly):
            seen.append(repr((x, strictly)))
            return strictly

    assert (verdict_of(Echo(), 9), verdict_of(Echo(), -2)) == (10, 1)
    assert seen == ["(9, True)", "(9, False)", "(-2, False)", "(-2, True)"]


def test_only_a_virtual_method_can_be_overridden():
    with pytest.raises(PluginError, match="total can't be overridden"):

        class Deaf(Judge):
            def total(self, count):
                return 0.0


# Exceptions


@pytest.mark.parametrize(
    ("raised", "caught"), [(KeyError, PluginError), (KeyboardInterrupt, KeyboardInterrupt)]
)
def test_an_exception_unwinds_compiled_frames_at_once(raised, caught):
    class Failing(Judge):
        def score(self, x):
            if x == 2:
                raise raised("two")
            return 1.0

    judge = Failing()
    with pytest.raises(caught, match="two"):
        total_of(judge, 5)
    assert judge.calls == 2
    assert total_of(judge, 2) == 2


def test_a_compiled_override_raises_through_its_callers():
    class Dividing(Judge):
        @compiled
        def score(self, x: int) -> float:
            return 1 / (2 - x)

    with pytest.raises(ZeroDivisionError):
        total_of(judge := Dividing(), 5)
    assert judge.calls == 2


@pytest.mark.parametrize("answer", [None, "1", float("nan"), [1.0]])
def test_a_plain_override_must_return_what_was_declared(answer):
    class Odd(Judge):
        def score(self, x):
            return answer

    with pytest.raises(PluginError, match=r"score returned .*, not a number"):
        total_of(Odd(), 1)
