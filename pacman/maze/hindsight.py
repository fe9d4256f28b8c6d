"""Where a life was lost: each move's chance of survival, turn by turn, back from the death.

The chances come from imagined games with luck of their own, so they are what a player could have
known then. After the move in question, Pacman only flees, so they are the same whoever played.
"""

import math
from dataclasses import dataclass, replace

from pacman.core.moves import LETTERS, STOP
from pacman.core.random import Random
from pacman.jit import primitives, put, threaded, unchecked
from pacman.maze.ghosts import GHOSTS
from pacman.maze.playback import Playback
from pacman.maze.state import State

GAMES = 200  # imagined for each move
LEAST_TURNS, TURNS_BEYOND_DEATH = 20, 8  # that an imagined game must be survived
LOOK_BACK = 40
PROBABLE, CLEARLY_BETTER, SAFE = 0.5, 0.1, 0.95
WITNESS_TURNS, WITNESS_GHOSTS = 80, 6


@dataclass(frozen=True)
class Verdict:
    death: int  # the position from which the fatal turn was played
    position: int
    made: int
    chances: dict[int, float]  # of surviving `turns` turns, for each move
    turns: int
    ghosts: str  # the kind that was imagined
    searched: int = 1  # turns, back from the death

    @property
    def other(self) -> int | None:
        """The safest of the moves that weren't made."""
        others = (move for move in self.chances if move != self.made)
        return max(others, key=self.chances.__getitem__, default=None)

    @property
    def had_way_out(self) -> bool:
        return self.other is not None and self.chances[self.other] > PROBABLE

    @property
    def advantage(self) -> float:
        """Of the safest move over the one made."""
        return round(max(self.chances.values()) - self.chances[self.made], 6)

    @property
    def is_mistake(self) -> bool:
        return self.had_way_out and self.advantage >= CLEARLY_BETTER


@unchecked
def _safest_move(state: State, luck: Random) -> int:
    """The longest escape; among equals, more junctions and a later ghost."""
    best, highest = STOP, -1.0
    for move in state.legal_moves:
        prospect = state.prospect(move)
        room = 3 * min(prospect.junctions, 12) + min(prospect.ghost_arrival, 12)
        safety = 100 * prospect.escape + room + luck.uniform()
        if safety > highest:
            best, highest = move, safety
    return best


@threaded
def _survivals(state: State, future: State, move: int, turns: int, luck: Random) -> int:
    survived = 0
    for game in range(GAMES):
        luck.restart(0, 0, game)  # each move meets the same luck: a fair contest
        primitives.overwrite(future, state)
        future.imagine(move)
        while not (future.terminal or future.died or future.moves >= state.moves + turns):
            future.imagine(_safest_move(future, luck))
        survived += not future.died
    return survived


def _imagining(playback: Playback, position: int, ghosts: str) -> State:
    state = playback.state_at(position)
    put(state, imagined_ghosts=GHOSTS[ghosts](Random()))
    return state


def judge(playback: Playback, position: int, death: int, ghosts: str) -> Verdict:
    state = _imagining(playback, position, ghosts)
    made = LETTERS.index(playback.turns[position][0])
    turns = max(LEAST_TURNS, death - position + TURNS_BEYOND_DEATH)
    chances = {
        move: _survivals(state, state.copy(), move, turns, state.imagined_ghosts.random) / GAMES
        for move in dict.fromkeys([made, *state.legal_moves])
    }
    return Verdict(death, position, made, chances, turns, ghosts)


def turning_point(playback: Playback, death: int, ghosts: str | None = None) -> Verdict:
    """The last turn before that death at which another move was clearly and probably safer.

    Failing that, the one at which another move had the largest advantage. If none had any, the
    last with a probable way out, or else the fatal turn.
    """
    ghosts = ghosts or likeliest_ghosts(playback)
    born = max((other + 1 for other in playback.deaths if other < death), default=0)
    verdicts: list[Verdict] = []
    for position in reversed(range(max(born, death - LOOK_BACK), death + 1)):
        verdicts.append(verdict := judge(playback, position, death, ghosts))
        if verdict.is_mistake:
            return replace(verdict, searched=len(verdicts))
        # Whatever came before a safe move had been made good. But a corridor can look safe and
        # leave no choice, so the search goes on at least to the last real one.
        if verdict.chances[verdict.made] >= SAFE and any(v.had_way_out for v in verdicts):
            break
    best = max(verdicts, key=lambda verdict: (verdict.advantage, verdict.had_way_out))
    return replace(best, searched=len(verdicts))


def likeliest_ghosts(playback: Playback) -> str:
    """A replay holds the ghosts' moves, but not their kind. This kind explains the moves best."""

    def log_chance(ghosts: str, position: int) -> float:
        turn = playback.turns[position]
        outcomes = _imagining(playback, position, ghosts).outcomes(LETTERS.index(turn[0]))
        return math.log(1e-9 + sum(p for p, after, _ in outcomes if after.last_turn == turn))

    # The ways in which a turn can go multiply with each ghost.
    is_crowded = len(playback.state_at(0).ghosts) > WITNESS_GHOSTS
    positions = range(0 if is_crowded else min(len(playback.turns), WITNESS_TURNS))
    return max(GHOSTS, key=lambda ghosts: sum(log_chance(ghosts, at) for at in positions))
