"""Plain Python is lent one copy of a state again and again, unless it keeps any part of it."""

import numpy as np
import pytest

import pacman

PARTS = {
    "the state": (lambda s: s, lambda s: (s.moves, s.key)),
    "an array": (lambda s: s.features, np.copy),
    "a row of it": (lambda s: s.features[s.legal_moves[0]], np.copy),
    "the ghosts": (lambda s: s.ghosts, repr),
    "a ghost": (lambda s: s.ghosts[1], repr),
    "an iterator": (lambda s: s.items.flat, lambda flat: flat.copy()),
}


def played(learn):
    class Mine(pacman.LinearAgent):
        pass

    Mine.learn = lambda self, s, a, reward, s_next: learn(s)
    return pacman.train(Mine, "small", features="classic", episodes=3, seed=0)


@pytest.mark.filterwarnings("ignore::pacman.Notice")
@pytest.mark.parametrize("part", PARTS)
def test_what_is_kept_never_changes(part):
    (take, read), kept = PARTS[part], []

    def keep_some(s):
        if (mine := take(s)) is not None and s.moves % 4 == 3:
            kept.append((mine, read(mine)))

    played(keep_some)
    assert len(kept) > 3
    for mine, then in kept:
        np.testing.assert_equal(read(mine), then)


@pytest.mark.filterwarnings("ignore::pacman.Notice")
@pytest.mark.parametrize(
    "meddle",
    [
        lambda s: s.ghosts.reverse(),
        lambda s: s.ghosts.pop(),
        lambda s: setattr(s, "note", 1),
        lambda s: setattr(s, "pacman", 0),
        lambda s: s.items.fill(0),
    ],
)
def test_what_is_changed_is_as_new_at_the_next_call(meddle):
    def looks(change):
        seen = []

        def look(s):
            seen.append((s.key, repr(s.ghosts), hasattr(s, "note")))
            change(s)

        played(look)
        return seen

    assert looks(meddle) == looks(lambda s: None)


def test_a_key_follows_a_change_to_the_state():
    s = pacman.MazeWorld.make("small").new_state()
    before, dot = s.key, s.items[0]
    s.items[0] = 0
    assert s.key != before
    s.items[0] = dot
    assert s.key == before
