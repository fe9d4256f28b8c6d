"""A maze with its ghosts and options, as a world for agents."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from pacman.core.index import UNKNOWN, StateIndex
from pacman.core.listed import Listing
from pacman.core.mdp import MDP
from pacman.core.moves import MASKS, STOP, MoveSets
from pacman.core.packing import copy_position
from pacman.core.state import Observation, StateSpace
from pacman.core.world import Options, World
from pacman.errors import InputError
from pacman.jit import Bools, allocate, compiled, primitives, put
from pacman.maze import exact
from pacman.maze.danger import Workspace, survey
from pacman.maze.features import SETS, choose_features, linked
from pacman.maze.geometry import FAR, Maze
from pacman.maze.ghosts import GHOSTS, GhostPolicy
from pacman.maze.house import find_house
from pacman.maze.layout import Layout
from pacman.maze.options import RULES, MazeOptions
from pacman.maze.rules import Rules, refill, take_places
from pacman.maze.state import State, code_length
from pacman.planning.solvers import Planner


class MazeWorld(World[State]):
    kind, title, command, layouts = "maze", "Maze", "", ".lay"
    score_decimals, weights_carry_over = 1, True
    option_class, feature_sets = MazeOptions, tuple(SETS)
    options: MazeOptions

    stop = STOP
    first: State  # the start, which no one else may touch
    rules: Rules
    ghost_policy: GhostPolicy
    listed: StateIndex  # the model's states, once it has been asked for

    def __init__(self, options: MazeOptions) -> None:
        self.rules = RULES[options.rules]()
        # The house is found as a replay will find it, which has only the ghosts that took part.
        house = find_house(options.played_layout) if self.rules.is_arcade else None
        maze, homes = Maze(options.layout, house), options.ghost_starts
        space = StateSpace(MoveSets(MASKS), has_rows=False)
        super().__init__(options, space, max(2000, 15 * maze.cells) * options.levels)
        self.ghost_policy = GHOSTS[options.ghosts](self.random)
        self._guest_house: MazeWorld | None = None
        self.listed, self._models = StateIndex(0, 0), dict[float, MDP]()

        features = options.features or ()
        self.feature_names = tuple(choose_features(features)) if features else ()
        # The first bundled set that is there whole decides a learner's default settings.
        self.feature_set = next((name for name in SETS if set(features) >= set(SETS[name])), "")
        self.user_functions = [f.function for f in features if f.group == "user"]

        start = State(space)
        allocate(
            start,
            ghosts=(len(homes),),
            items=maze.items.shape,
            code=(code_length(len(homes), maze.dot_count + maze.capsule_count),),
            prospects=(STOP + 1,),
            features=(STOP + 1, len(features)),
        )
        start.maze, start.rules, start.workspace = maze, self.rules, Workspace(maze)
        start.imagined_ghosts = GHOSTS[options.ghosts](self.agent_random)
        start.feature_functions = linked(features)
        put(start, lives=options.lives, level=1, last_level=options.levels, move=STOP)
        for ghost, home in zip(start.ghosts, homes, strict=True):
            type(ghost).start.__set__(ghost, maze.cell_at[home])  # type: ignore[attr-defined]
        refill(start)
        take_places(start, self.rules.ghost_gap)
        self.rules.prepare(start)
        self.first = start

    @classmethod
    def slow_to_compile(cls, options: Options) -> list[object]:
        assert isinstance(options, MazeOptions)
        features = options.features or ()
        surveys = any(feature.group in ("strong", "lean") for feature in features)
        code = [*(feature.function for feature in features), RULES[options.rules].step]
        return [survey] * surveys + [*code, GHOSTS[options.ghosts].choose, cls.step, cls.reset]

    @property
    def layout(self) -> Layout:
        return self.options.layout

    @property
    def summary(self) -> str:
        count = len(self.first.ghosts)
        ghosts = f"{count} {self.options.ghosts} ghost{'s' * (count != 1)}"
        return f"{self.name}, {ghosts}{', arcade rules' * self.rules.is_arcade}"

    @property
    def size(self) -> int:
        return self.first.maze.cells

    @property
    def branching(self) -> int:
        return int(4 ** min(len(self.first.ghosts), 2))  # with more, no table gets far anyway

    def compile_rules(self) -> None:
        """Now, and not in a game's first moves."""
        for struct in (self.rules, self.ghost_policy):
            struct._methods_.complete()

    @contextmanager
    def ghosts_led_by(self, policy: GhostPolicy) -> Iterator[None]:
        """Meanwhile the real ghosts follow that policy. Agents go on imagining the usual one."""
        usual = self.ghost_policy
        put(self, ghost_policy=policy)
        try:
            yield
        finally:
            put(self, ghost_policy=usual)

    @property
    def is_haunted(self) -> bool:
        """Some ghost can get to Pacman."""
        maze = self.first.maze
        return any(
            maze.distances_from(maze.start)[ghost.start] < FAR for ghost in self.first.ghosts
        )

    def relink(self) -> None:
        self.first.feature_functions.relink()

    @cached_property
    def listing(self) -> Listing:
        if self.rules.is_arcade:
            raise InputError(
                "only the cs188 rules can be solved exactly: under the arcade rules the score, "
                "the clock and the fruit belong to the state too. Try --rules cs188"
            )
        listing, index = exact.list_states(self.first, self.name)
        put(self, listed=index)
        return listing

    def model(self, gamma: float) -> MDP:
        if gamma not in self._models:
            self._models = {gamma: exact.MazeMDP(self.listing, gamma, self.first)}
        return self._models[gamma]

    def best_win_chance(self) -> float:
        """The highest that any policy has. That need not be the policy with the best score."""
        mdp = exact.for_winning(self.listing)
        return mdp.at_start(Planner(mdp).best_chances())

    def number_by_model(self) -> None:
        _ = self.listing
        put(self.space, index=self.listed, is_indexed=True, is_exact=True)
        self.space.has_rows = True

    def seen(self, mdp: MDP) -> Bools:
        """Without a table, no one has kept count."""
        seen = np.ones(mdp.size, bool)
        if self.space.is_indexed:
            self._mark_unseen(self.new_state(), seen)
        return seen

    @compiled
    def _mark_unseen(self, s: State, seen: Bools) -> None:
        for number in range(len(seen)):
            self.place(s, number)
            s.encode()
            seen[number] = self.space.index.row_of(s.code, False) != UNKNOWN

    @compiled
    def place(self, s: State, number: int) -> None:
        if not 0 <= number < self.listed.rows:
            raise IndexError("there is no such state")
        primitives.overwrite(s, self.first)
        if number < exact.START:
            s.terminal, s.won = True, number == exact.WON
        else:
            s.decode(self.listed.codes[number])

    def new_state(self) -> State:
        return self.first.copy()

    def adopt(self, guest: Observation) -> State:
        if not isinstance(guest, State):
            return super().adopt(guest)
        state = self._host_of(guest).new_state()
        copy_position(state, guest)
        state._edited_()
        return state

    def _host_of(self, guest: State) -> MazeWorld:
        """This world, or one with the same features in the guest's maze."""
        if guest.space.identity == self.space.identity:
            return self
        if self.space.is_indexed:
            raise InputError("a table belongs to its own maze, rules and number of ghosts")
        if not self._guest_house or self._guest_house.space.identity != guest.space.identity:
            options = self.options.changed(
                layout=guest.maze.layout, num_ghosts=len(guest.ghosts), rules=guest.rules.name
            )
            self._guest_house = MazeWorld(options)
        return self._guest_house

    @compiled
    def reset(self, s: State) -> None:
        primitives.overwrite(s, self.first)

    @compiled
    def step(self, s: State, a: int, s_next: State) -> float:
        if not 0 <= a <= STOP:
            raise IndexError("there is no such move")
        primitives.overwrite(s_next, s)
        return self.rules.step(s_next, a, self.ghost_policy)
