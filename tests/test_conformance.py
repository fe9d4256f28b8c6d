"""What every bundled agent and every world must do. New ones are found, and need no line here."""

import pickle
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest
from support import learned, make_run, totals

import pacman
from pacman import InputError
from pacman.core.files import bundled
from pacman.learning.loader import bundled_agents
from pacman.learning.request import applies
from pacman.learning.settings import settings_of
from pacman.learning.table import TableFull
from pacman.worlds import WORLDS

PAIRS = [
    (kind, name)
    for kind, world in WORLDS.items()
    for name, agent in bundled_agents().items()
    if applies(agent, world)
]
EPISODES, GAMES = 30, 10


def small(kind):
    """Where a few episodes see both wins and losses."""
    suffix = WORLDS[kind].layouts
    is_tiny = suffix and "tiny" in bundled("layouts", suffix)
    return {"max_moves": 100} | ({"layout": "tiny"} if is_tiny else {})


@pytest.fixture(params=PAIRS, ids="-".join)
def fresh(request):
    kind, name = request.param

    def make(seed=0, **options):
        return make_run(kind, name, seed, **small(kind) | options)

    return make


def trained(run, episodes=EPISODES):
    if run.learns:
        run.train(episodes)
    elif isinstance(run.agent, pacman.Solver) and not run.agent.sweeps:
        run.train()  # once: solving on from a solution may move its last digits
    return run


def transcript(run, learning=False, moves=25):
    """(state, its legal moves, the move made) for each turn."""
    loop, turns = run.loop(learning), []
    for turn in range(moves):
        if not loop.playing:
            loop.begin()
        legal = loop.state.legal_moves
        if run.agent.is_human:
            loop.choice = legal[turn % len(legal)]
        turns.append((loop.state.key, legal, loop.next_move()))
        loop.advance()
    return turns


def outcome(run):
    """It plays first, so that what an agent notes during a game is always of the same one."""
    turns, (document, arrays) = transcript(run), learned(run)
    counts = {name: array.tolist() for name, array in run.world.records.items()}
    values = run.agent.V.tolist() if isinstance(run.agent, pacman.Solver) else None
    return run.episodes, turns, repr(document), arrays, counts, values  # as text, NaN equals NaN


# Agents


def test_the_seed_decides_everything(fresh):
    first, again, other = (outcome(trained(fresh(seed))) for seed in (0, 0, 1))
    assert first == again
    assert first != other


@pytest.mark.parametrize(
    "carry",
    [
        lambda run: pacman.load(pacman.save(run, "half.agent")),
        lambda run: run.fork(),
        lambda run: pickle.loads(pickle.dumps(run)),
    ],
    ids=["save", "fork", "pickle"],
)
def test_a_copy_goes_on_as_an_unbroken_run_and_leaves_the_original_alone(fresh, carry):
    unbroken, original = outcome(trained(fresh())), trained(fresh(), 11)
    halfway, curve, twin = outcome(original), original.curve.copy(), carry(original)
    assert (outcome(twin), twin.curve) == (halfway, curve)
    assert outcome(trained(twin, EPISODES - 11)) == unbroken
    assert (outcome(original), original.curve) == (halfway, curve)
    assert outcome(trained(original, EPISODES - 11)) == unbroken


def test_evaluation_changes_nothing_that_is_learned(fresh):
    run = trained(fresh(), 11)
    before = outcome(run)
    if not run.agent.is_human:
        assert totals(run.evaluate(GAMES)) == totals(run.evaluate(GAMES))
    assert outcome(run) == before
    assert outcome(trained(run, EPISODES - 11)) == outcome(trained(fresh()))


def test_it_makes_only_legal_moves(fresh):
    run = fresh()
    turns = transcript(run) + transcript(run, run.learns) + transcript(trained(run))
    assert [(state, move) for state, legal, move in turns if move not in legal] == []


def behaviour(run, episodes):
    """Without the settings themselves, which would differ whether or not anything reads them."""
    try:
        trained(run, episodes)
    except TableFull:
        return "full"
    return outcome(run), totals(run.training), totals(run.evaluate(GAMES))


def other_values(setting, usual):
    if isinstance(usual, bool):
        return [not usual]
    values = usual / 2, 2 * usual + 1, setting.low, 0.5, min(setting.high, 1000)
    fitting = (type(usual)(value) for value in values if setting.low <= value <= setting.high)
    return [value for value in dict.fromkeys(fitting) if value != usual]


def has_effect(fresh, name, episodes, **options):
    run = fresh(**options)
    known, usual = settings_of(type(run.agent)), run.settings[name]
    # The others are held still, or a change would bring along what it implies.
    held = {k: v for k, v in run.settings.items() if v != "" and not known[k].needs} | options
    if known[name].needs:
        held[known[name].needs] = 3
    before = behaviour(fresh(**held | {name: usual}), episodes)
    return any(
        behaviour(fresh(**held | {name: value}), episodes) != before
        for value in other_values(known[name], usual)
    )


@pytest.mark.parametrize(
    "fresh", [pair for pair in PAIRS if WORLDS[pair[0]].layouts], ids="-".join, indirect=True
)  # to a setting, an environment is just another grid
def test_every_numeric_setting_has_an_effect(fresh):
    run = fresh()
    idle = [name for name, value in run.settings.items() if not isinstance(value, str)]
    if run.world.rows is not None:  # it caps only a table that grows
        idle = [name for name in idle if name != "max_states"]
    elif "curiosity" in idle:
        with pytest.raises(InputError, match="curiosity needs states that can be listed"):
            fresh(curiosity=1)
        idle = [name for name in idle if name not in ("curiosity", "boredom")]
    if "approach_bonus" in idle and not isinstance(run.world, pacman.MazeWorld):
        with pytest.raises(InputError, match="approach_bonus needs dots"):
            fresh(approach_bonus=1)
        idle.remove("approach_bonus")
    # Some need a win to have happened, or a tight spot, which the world's usual layout has.
    usual = {"layout": None}
    for episodes, options in (EPISODES, {}), (1000, {}), (EPISODES, usual), (300, usual):
        idle = [name for name in idle if not has_effect(fresh, name, episodes, **options)]
    assert idle == []


# Worlds


@pytest.fixture(params=WORLDS)
def kind(request):
    return request.param


def new_world(kind):
    return WORLDS[kind].make(**small(kind), features="default")


def walk(world, seed, games=40):
    """(s, a, reward, s_next) under moves that are the same for every seed."""
    chooser = np.random.default_rng(0)
    for game in range(games):
        world.random.restart(seed, 0, game)
        world.reset(s := world.new_state())
        s.observe()
        while not s.terminal and s.moves < world.max_moves:
            a, s_next = int(chooser.choice(s.legal_moves)), world.new_state()
            reward = world.step(s, a, s_next)
            s_next.observe()
            yield s, a, reward, s_next
            s = s_next


def summary(s):
    return s.key, s.score, s.moves, s.terminal, s.won, s.legal_moves


def test_a_step_counts_one_move_and_only_an_end_can_be_won(kind):
    world = new_world(kind)
    for s, _, reward, s_next in walk(world, 0):
        assert set(s.legal_moves) <= set(range(world.moves))
        assert s_next.moves == s.moves + 1
        assert s_next.terminal or (s_next.legal_moves and not s_next.won)
        assert s_next.terminal or reward == pytest.approx(s_next.score - s.score)


def test_a_step_leaves_its_state_alone_unless_asked_to_overwrite_it(kind):
    world = new_world(kind)
    for s, a, _, _ in list(walk(world, 0, games=5)):
        before, s_next, in_place = summary(s), world.new_state(), s.copy()
        world.random.restart(1, 0, s.moves)
        reward = world.step(s, a, s_next)
        world.random.restart(1, 0, s.moves)
        assert world.step(in_place, a, in_place) == reward
        assert (summary(s), summary(in_place)) == (before, summary(s_next))


@pytest.mark.parametrize("move", [-1, 10**6])
def test_a_move_that_does_not_exist_is_refused(kind, move):
    world = new_world(kind)
    with pytest.raises((IndexError, ValueError), match="move"):
        world.step(world.new_state(), move, world.new_state())


def test_a_reset_leaves_nothing_of_the_last_game(kind):
    world = new_world(kind)
    for *_, used in list(walk(world, 0, games=5)):
        for s in used, (new := world.new_state()):
            world.random.restart(0, 0, 0)
            world.reset(s)
        assert summary(used) == summary(new)
        assert (used.score, used.moves, used.terminal, used.won) == (0, 0, False, False)


def test_a_world_is_decided_by_its_seed(kind):
    first, again, other = (
        [(reward, summary(s)) for *_, reward, s in walk(new_world(kind), seed, games=10)]
        for seed in (0, 0, 1)
    )
    assert first == again
    assert first != other


@pytest.mark.parametrize("agent", ["qlearn", "approxq"])
def test_a_terminal_state_is_worth_0(kind, agent):
    run = trained(make_run(kind, agent, 0, **small(kind)))
    (run.agent.Q if agent == "qlearn" else run.agent.weights)[:] = 2
    ends = [s for *_, s in walk(run.world, 0) if s.terminal]
    assert {run.agent.value(s) for s in ends} == {0}
    assert not any(s.features.any() for s in ends)


def test_options_survive_a_save(kind):
    usual = WORLDS[kind].make(**small(kind)).options
    words = ["chase", "entry"]  # other choices can't be discovered
    for name, value in usual.plain.items():
        changes = []
        for other in words if isinstance(value, str) else [0, 2, 0.5, -0.5]:
            with suppress(InputError):
                changes.append(make_run(kind, "qlearn", 0, **small(kind) | {name: other}))
        changes = [run for run in changes if run.world.options.plain[name] != value]
        assert changes or isinstance(value, str), name
        for run in changes:
            loaded = pacman.load(pacman.save(run, "options.agent"))
            assert loaded.world.options.plain == run.world.options.plain
            assert loaded.world.options.layout_rows == usual.layout_rows
            assert transcript(loaded) == transcript(run)


def layouts(kind):
    suffix = WORLDS[kind].layouts
    is_too_large = suffix and "layout" in small(kind)
    return [small(kind).get("layout")] if is_too_large or not suffix else bundled("layouts", suffix)


@pytest.mark.parametrize(
    ("kind", "layout"), [(kind, layout) for kind in WORLDS for layout in layouts(kind)]
)
def test_what_is_sampled_is_what_the_model_says(kind, layout):
    world = WORLDS[kind].make(**{"layout": layout} if layout else {})
    if world.gamma is not None:
        world = world.of(world.options.changed(gamma=0.8))
    mdp, s, s_next = world.model(0.8), world.new_state(), world.new_state()

    def key(state):
        return state.terminal or state.key  # a model may merge its ends

    def arrival(number, reward):
        world.place(s_next, number)
        assert s_next.terminal == mdp.ending[number]
        # What an end still pays comes with the move into it.
        late = sum(p * r for p, _, r in mdp.transitions(number, mdp.actions(number)[0]))
        return key(s_next), round(reward + 0.8 * late * s_next.terminal, 9)

    world.random.restart(0, 0, 0)
    for number in np.random.default_rng(0).permutation(np.flatnonzero(~mdp.ending))[:30].tolist():
        world.place(s, number)
        assert s.legal_moves == mdp.actions(number)
        for a in s.legal_moves:
            expected, sampled = Counter(), Counter()
            for p, to, reward in mdp.transitions(number, a):
                expected[arrival(to, reward)] += p
            draws = 400 if len(expected) > 1 else 3
            for _ in range(draws):
                reward = world.step(s, a, s_next)
                sampled[key(s_next), round(reward, 9)] += 1
            assert sampled.keys() <= expected.keys()
            for result, p in expected.items():
                error = np.sqrt(abs(p * (1 - p)) / draws)
                assert sampled[result] / draws == pytest.approx(p, abs=4.5 * error + 1e-9)
