"""A grid of three cells, small enough to work by hand.

None of γ, α and r is 0 or 1, which would hide a slip.
"""

from support import E, make_run

from pacman import parse_grid

# The row is A, B, exit. North and south stay in place. Into the exit pays −0.5 + 0.8 × 3 = 1.9.
EXIT, B, A = range(3)


def row(agent, picture="S . +3", seed=0, **options):
    usual = {"gamma": 0.8, "living_reward": -0.5, "noise": 0}
    return make_run("grid", agent, seed, layout=parse_grid(picture), **usual | options)


def drive(run, *moves):
    loop = run.loop(learning=True)
    for move in moves:
        if not loop.playing:
            loop.begin()
        loop.choice = move
        loop.advance()
    return loop


def at(run, number):
    run.world.place(s := run.world.new_state(), number)
    s.observe()
    return s


def solved(agent, picture="S . +3", **options):
    (run := row(agent, picture, **options)).train()
    return run


def flat(agent, **options):
    """Every value starts at 2, the exit's included. Also gives a way to read one."""
    run = row(agent, alpha=0.25, **options)
    getattr(run.agent, {"td": "V", "approxq": "weights"}.get(agent, "Q"))[:] = 2
    return run, lambda s: run.agent.V[s] if agent == "td" else run.agent.q(at(run, s), E)
