from answers.forms import Answer, agent, copied

epsilon = agent(
    "epsilon",
    "Python's random",
    "find_agent('qlearn')",
    """
    def explore(self, s):
        if random.random() < self.epsilon:
            return random.choice(s.legal_moves)
        return self.best_move(s)
    """,
)
epsilon_in_numpy = agent(
    "epsilon",
    "one draw from the probabilities",
    "find_agent('qlearn')",
    """
    def explore(self, s):
        values = self.Q[s][list(s.legal_moves)]
        best = values == values.max()
        chances = self.epsilon / len(values) + (1 - self.epsilon) * best / best.sum()
        return s.legal_moves[np.searchsorted(chances.cumsum()[:-1], np.random.rand())]
    """,
)
BEST = "self.best_move(s)"
explorer = agent(
    "explorer",
    "the formula",
    "ModelAgent",
    """
    r_plus: float = setting(2.0)
    ne: int = setting(5)

    def rate(self, s, a):
        if self.tries(s, a) < self.ne:
            return self.r_plus
        return self.expected(s, a)

    def learn(self, s, a, reward, s_next):
        self.record(s, a, reward, s_next)
        self.replan(s, s_next)
    """,
)
choices = Answer(
    "choices",
    "moderate",
    """
impatient_gamma = 0.7
hurried_living_reward = -0.6
daring_noise = 0.1
wary_noise = 0.2
desperate_living_reward = -2
contented_living_reward = 0.2
""",
)
features = Answer(
    "features",
    "near and far",
    """
def bias(state, move):
    return 1.0

def danger(state, move):
    return float(state.distance_to_ghost(state.next_cell(move)) <= 1)

def food(state, move):
    return 1 / (1 + state.distance_to_dot(state.next_cell(move)))
""",
)
small_features = Answer(
    "features",
    "small numbers, and a helper",
    """
def _near(state, move):
    return sum(state.distance(g.cell, state.next_cell(move)) < 2 for g in state.ghosts)

def bias(state, move):
    return 0.1

def ghosts(state, move):
    return _near(state, move) / 10

def eats(state, move):
    return (state.has_dot(state.next_cell(move)) and not _near(state, move)) / 10

def far_from_food(state, move):
    return state.distance_to_dot(state.next_cell(move)) / 1500
""",
)
FOOD = "1 / (1 + state.distance_to_dot(state.next_cell(move)))"
DANGER = "state.distance_to_ghost(state.next_cell(move)) <= 1"

ANSWERS = [
    epsilon,
    epsilon_in_numpy,
    epsilon.but("the agent's random", "random.", "self.random."),
    epsilon.wrong("ε the wrong way round", "<", ">"),
    epsilon.wrong("no exploration", "self.epsilon", "0"),
    epsilon.wrong("no exploitation", "self.epsilon", "1"),
    epsilon.wrong(
        "the first of tied moves", BEST, "max(s.legal_moves, key=lambda a: self.Q[s, a])"
    ),
    epsilon_in_numpy.wrong("the worst move", "max()", "min()"),
    epsilon.wrong(
        "exploring only the other moves",
        "random.choice(s.legal_moves)",
        f"random.choice(list(set(s.legal_moves) - {{{BEST}}}))",
    ),
    epsilon.wrong(None, "choice(s.legal_moves)", "randrange(4)", "illegal moves"),
    explorer,
    explorer.but(
        "the model's counts", "self.tries(s, a) < self.ne", "self.ne > self.model.N[s, a]"
    ),
    copied("explorer"),
    explorer.wrong("one try too many", "<", "<="),
    explorer.wrong("the test the wrong way round", "<", ">="),
    explorer.wrong("no optimism", "< self.ne", "< 0"),
    explorer.wrong("optimism for one try", "< self.ne", "== 0"),
    explorer.wrong(
        "a bonus for a replacement",
        "return self.r_plus",
        "return self.r_plus + self.expected(s, a)",
    ),
    explorer.wrong(None, "return self.r_plus", "return 2.0", "its own R+"),
    choices,
    choices.but("a fraction", "0.7", "1 / 100"),
    choices.but("no noise", "daring_noise = 0.1", "daring_noise = 0"),
    choices.wrong(None, "0.7", "0.95", "too patient"),
    choices.wrong(None, "-0.6", "0.6", "a reward for a cost"),
    choices.wrong(None, "0.7", "'0.7'", "text"),
    choices.wrong(None, "wary_noise = 0.2", "wary_noise = 20", "a percentage"),
    choices.wrong(None, "wary_noise = 0.2", "wary_noise = 0.6", "it stays at home"),
    choices.wrong(None, "daring_noise = 0.1", "", "one left out"),
    choices.wrong("indifference", "0.7", "0"),
    choices.wrong("indifference", "reward = 0.2", "reward = 0.1", "staying is only as good"),
    features,
    small_features,
    features.but("the safe region", DANGER, "state.prospect(move).ghost_arrival <= 1"),
    features.wrong("too little fear", DANGER, "0"),
    features.wrong("no way to the food", FOOD, "0"),
    features.wrong(
        "an unscaled feature", FOOD, "10 * state.distance_to_dot(state.next_cell(move))"
    ),
    features.wrong("ignoring the move", "state.next_cell(move)", "state.pacman"),
    features.wrong(None, "return 1 /", "1 /", "no return"),
    features.wrong("a move for a cell", "state.next_cell(move)", "move"),
]
