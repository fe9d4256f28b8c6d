from pacman.course import Design, maze

STARTER = '''\
"""Features that win.

Approximate Q-learning sees the maze only through its features: Q(s,a) = Σ wᵢ · fᵢ(s,a). Write
features with which it wins 75% of its games on the small maze, after 40 games of training.

Every function in this file is a feature, unless its name starts with _. It gets the state and a
move, and returns a number from −1 to 1. The agent learns its weight, and so its sign.

    cell = state.next_cell(move)    where the move leads
    state.has_dot(cell)             also has_capsule and in_dead_end
    state.distance_to_dot(cell)     through the maze; very large if there is none
    state.distance_to_ghost(cell)   to the nearest dangerous one; also distance_to_scared_ghost

The manual's tutorial lists the rest. See it play, and check it:

    python -m pacman --agent approxq --features features.py -l small --gamma 0.8 --train 40
    python -m pacman check features.py
"""


def bias(state, move):
    """Always 1: what a position is worth before anything is known of it."""
    return 1.0


# Your features here.
'''

exercise = Design(
    order=11,
    starter=STARTER,
    reference="classic",
    world=maze("small", gamma=0.8, max_moves=400),
    win_rate=0.75,
    episodes=40,
)
