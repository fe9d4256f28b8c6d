from pacman.course import Question, Questions, grid

STARTER = '''\
"""Choosing γ, the noise and the living reward.

The best policy depends on all three:

    U(s) = r + γ · max over a of Σ P(s'|s,a) · U(s')

For each question, give a number that makes the best policy behave as asked. What counts is its
route from the start if no move slips. Where moves tie, every best route must do.

Think first, then move the window's sliders to see. Check it with:

    python -m pacman check choices.py
"""

# python -m pacman gridworld -l discount --living-reward 0 --gamma 0.99
# Choose γ so that the agent takes the near exit, though the far one pays five times as much.
impatient_gamma = None

# python -m pacman gridworld -l discount
# With γ = 1, choose the living reward so that it takes the near exit.
hurried_living_reward = None

# python -m pacman gridworld -l bridge --gamma 0.9
# Choose the noise so that it crosses the bridge to the +8.
daring_noise = None

# python -m pacman gridworld -l cliff --living-reward -0.1 --noise 0
# Choose the noise so that it still goes to the +2, but by way of row 3 or higher.
wary_noise = None

# python -m pacman gridworld
# Choose the living reward so that it heads for the −1.
desperate_living_reward = None

# python -m pacman gridworld --gamma 0.9
# Choose the living reward so that it never takes an exit.
contented_living_reward = None
'''

QUESTIONS = [
    Question(
        "impatient_gamma",
        grid("discount", living_reward=0),
        "gamma",
        "take the near exit",
        lambda route: route.exit == 1,
        reference=0.5,
    ),
    Question(
        "hurried_living_reward",
        grid("discount"),
        "living_reward",
        "take the near exit",
        lambda route: route.exit == 1,
        reference=-1,
    ),
    Question(
        "daring_noise",
        grid("bridge", gamma=0.9),
        "noise",
        "cross to the +8",
        lambda route: route.exit == 8,
        reference=0.05,
    ),
    Question(
        "wary_noise",
        grid("cliff", living_reward=-0.1),
        "noise",
        "go to the +2 by way of row 3 or higher",
        lambda route: route.exit == 2 and any(row >= 3 for _, row in route.cells),
        reference=0.1,
    ),
    Question(
        "desperate_living_reward",
        grid("book"),
        "living_reward",
        "head for the -1",
        lambda route: route.exit == -1,
        reference=-3,
    ),
    Question(
        "contented_living_reward",
        grid("book", gamma=0.9),
        "living_reward",
        "never take an exit",
        lambda route: route.exit is None,
        reference=1,
    ),
]

exercise = Questions(order=3, starter=STARTER, questions=QUESTIONS)
