from answers.forms import Answer, agent, copied

LEARN = "def learn(self, s, a, reward, s_next):"

direct = agent(
    "direct",
    "sums and counts",
    "PassiveAgent",
    f"""
    def setup(self, world):
        self.returns = collections.defaultdict(list)

    def begin(self, s):
        self.trial = []

    {LEARN}
        self.trial.append((s, reward))

    def finish(self, last):
        if not last.terminal:
            return
        G = 0
        for s, reward in reversed(self.trial):
            G = reward + self.gamma * G
            self.returns[s].append(G)
            self.V[s] = np.mean(self.returns[s])
    """,
)
MEAN = "self.V[s] = np.mean(self.returns[s])"
direct_at_once = agent(
    "direct",
    "in learn, with counts on the class",
    "PassiveAgent",
    f"""
    totals, visits = collections.Counter(), collections.Counter()

    {LEARN}
        if s.moves == 0:
            self.states, self.rewards = [], []
        self.states.append(s.key)
        self.rewards.append(reward)
        for t, key in enumerate(self.states if s_next.terminal else ()):
            self.totals[key] += np.polyval(self.rewards[t:][::-1], self.gamma)
            self.visits[key] += 1
            self.V[key[0]] = self.totals[key] / self.visits[key]
    """,
)
model = agent(
    "model",
    "lists",
    "PassiveAgent",
    f"""
    def setup(self, world):
        self.seen, self.paid = collections.defaultdict(list), collections.defaultdict(list)

    {LEARN}
        self.seen[s, a].append(s_next)
        self.paid[s, a].append(reward)

    def outcomes(self, s, a):
        seen = self.seen[s, a]
        return {{t: seen.count(t) / len(seen) for t in seen}}

    def mean_reward(self, s, a):
        return np.mean(self.paid[s, a])
    """,
)
model_in_numpy = agent(
    "model",
    "arrays",
    "PassiveAgent",
    f"""
    def setup(self, world):
        self.counts, self.R = np.zeros((len(self.V), 4, len(self.V))), np.zeros((len(self.V), 4))

    {LEARN}
        self.counts[s, a, s_next] += 1
        self.R[s, a] += (reward - self.R[s, a]) / self.counts[s, a].sum()

    def outcomes(self, s, a):
        return dict(enumerate(self.counts[s, a] / self.counts[s, a].sum()))

    def mean_reward(self, s, a):
        return self.R[s, a]
    """,
)
td = agent(
    "td",
    "the formula",
    "PassiveAgent",
    f"""
    {LEARN}
        V, alpha = self.V, self.alpha
        V[s] += alpha * (reward + self.gamma * V[s_next] - V[s])
    """,
)
qlearn = agent(
    "qlearn",
    "the formula",
    "TableAgent",
    f"""
    {LEARN}
        Q, alpha, future = self.Q, self.alpha, self.value(s_next)
        Q[s, a] += alpha * (reward + self.gamma * future - Q[s, a])
    """,
)
FUTURE = "self.value(s_next)"
counting = qlearn.but("α = 1/N", "self.alpha", "1 / (self.N[s, a] + 1)")
dictionary = agent(
    "qlearn",
    "an optimistic dictionary",
    "TableAgent",
    f"""
    def q(self, s, a):
        return table.get((s.key, a), 1.0)

    def act(self, s):
        return random.choice(s.legal_moves) if random.random() < self.epsilon else self.best_move(s)

    {LEARN}
        future = 0 if s_next.terminal else max(self.q(s_next, b) for b in s_next.legal_moves)
        old = self.q(s, a)
        table[s.key, a] = (1 - self.alpha) * old + self.alpha * (reward + self.gamma * future)
    """,
    before="table = {}",
)


def with_setup(answer, label, line):
    return answer.but(label, "    def learn", f"    def setup(self, w): {line}\n    def learn")


td_in_dict = with_setup(td, "a defaultdict", "self.V = collections.defaultdict(float)")
q_in_dict = with_setup(qlearn, "a defaultdict", "self.Q = collections.defaultdict(lambda: 0.5)")
shadowed = qlearn.wrong(
    "a loop that overwrites a",
    "Q[s, a] +=",
    "for a in s_next.legal_moves: pass\n        Q[s, a] +=",
)
approxq = agent(
    "approxq",
    "NumPy",
    "LinearAgent",
    f"""
    {LEARN}
        difference = reward + self.gamma * self.value(s_next) - self.q(s, a)
        self.weights += self.alpha * difference * s.features[a]
    """,
)
approxq_in_loops = agent(
    "approxq",
    "a loop",
    "LinearAgent",
    f"""
    {LEARN}
        values = [] if s_next.terminal else [self.q(s_next, b) for b in s_next.legal_moves]
        target, old = reward + self.gamma * max(values, default=0), self.q(s, a)
        for i, f in enumerate(s.features[a]):
            self.weights[i] = self.weights[i] + self.alpha * (target - old) * f
    """,
)

ANSWERS = [
    direct,
    direct_at_once,
    copied("direct"),
    direct.wrong("no discount", "self.gamma * ", ""),
    direct.wrong("a discounted reward", "reward + self.gamma * G", "self.gamma * (reward + G)"),
    direct.wrong("the rewards so far", "reversed(self.trial)", "self.trial"),
    direct.wrong("no mean", MEAN, "self.V[s] = G"),
    direct.wrong("a fading step for a mean", MEAN, "self.V[s] += self.visit(s) * (G - self.V[s])"),
    direct.wrong("counting a time-out", "not last.terminal", "False"),
    direct_at_once.wrong(
        "first visits only",
        "else ()):",
        "else ()):\n            if key in self.states[:t]: continue",
    ),
    direct.wrong(None, "np.mean", "np.sum", "a sum"),
    model,
    model_in_numpy,
    model.but("keys", "append(s_next)", "append(s_next.key)"),
    model.wrong("counts for probabilities", " / len(seen)", ""),
    model.wrong("dividing by the number of outcomes", "len(seen)", "len(set(seen))"),
    model.wrong("one model for all moves", "[s, a]", "[s]"),
    model.wrong("the latest reward", "np.mean(self.paid[s, a])", "self.paid[s, a][-1]"),
    model.wrong("a total for a mean", "np.mean", "sum"),
    model_in_numpy.wrong(
        "dividing by the state's visits", "a] / self.counts[s, a]", "a] / self.counts[s]"
    ),
    model.wrong(None, "return {t: seen.count(t) / len(seen) for t in seen}", "pass", "no return"),
    td,
    td.but("visit", "self.alpha", "self.visit(s)"),
    td.but("α = 60/(59+N)", "self.alpha", "60 / (60 + self.N[s])"),
    td.but("value", "V[s_next]", FUTURE),
    copied("td"),
    td.wrong("no discount", "self.gamma * ", ""),
    td.wrong(
        "a discounted reward",
        "reward + self.gamma * V[s_next]",
        "self.gamma * (reward + V[s_next])",
    ),
    td.wrong("no difference", " - V[s]", ""),
    td.wrong("overwriting the old value", "+=", "="),
    td.wrong("swapped weights", "self.alpha", "1 - self.alpha"),
    td.wrong(
        "bootstrapping past the end", "V[s_next]", "(reward if s_next.terminal else V[s_next])"
    ),
    td.wrong("no update at the end", "V[s] +=", "if not s_next.terminal: V[s] +="),
    td.wrong("a fixed step size", "self.alpha", "0.1"),
    td.wrong(None, "V[s] +=", "V[s_next] +=", "the wrong state"),
    qlearn,
    counting,
    dictionary,
    copied("qlearn", is_compiled=True),
    qlearn.but("visit", "self.alpha", "self.visit(s, a)"),
    qlearn.but("α fades by episode", "self.alpha", "self.alpha / (1 + self.episodes)"),
    qlearn.but("a constant α", "    def learn", "    alpha = 0.25\n    def learn"),
    qlearn.but(
        "α from setup", "    def learn", "    def setup(self, w): self.alpha = 0.25\n    def learn"
    ),
    qlearn.but(
        "a maximum",
        FUTURE,
        "self.Q[s_next][list(s_next.legal_moves)].max(initial=-1e9) * (not s_next.terminal)",
    ),
    qlearn.but("its own on ours", "(TableAgent)", "(find_agent('qlearn'))"),
    qlearn.but(
        "calls the empty hook",
        "        Q[s, a] +=",
        "        super().learn(s, a, reward, s_next)\n        Q[s, a] +=",
    ),
    qlearn.wrong("no discount", "self.gamma * ", ""),
    counting.wrong("no discount", "self.gamma * ", "", "no discount, with counts"),
    qlearn.wrong(
        "a discounted reward", "reward + self.gamma * future", "self.gamma * (reward + future)"
    ),
    qlearn.wrong("a maximum over illegal moves", FUTURE, "max(self.Q[s_next])"),
    qlearn.wrong("a maximum that starts at 0", FUTURE, f"max(0, {FUTURE})"),
    qlearn.wrong(
        "SARSA for Q", FUTURE, "0 if s_next.terminal else self.Q[s_next, self.act(s_next)]"
    ),
    Answer("qlearn", "SARSA itself", copied("sarsa").text, False, "SARSA for Q"),
    qlearn.wrong(
        "a maximum over illegal moves",
        FUTURE,
        "max(self.Q[s_next, b] for b in s.legal_moves)",
        "the moves of s",
    ),
    qlearn.wrong("a move for a value", FUTURE, "0 if s_next.terminal else self.best_move(s_next)"),
    qlearn.wrong("the same move again", FUTURE, "self.Q[s_next, a]"),
    dictionary.wrong("bootstrapping past the end", "0 if s_next.terminal else ", ""),
    qlearn.wrong("a fixed step size", "self.alpha", "1"),
    qlearn.wrong("no learning", "self.alpha", "0"),
    qlearn.wrong(None, "self.alpha", "random.random()", "any step size"),
    qlearn.wrong(
        None, "    def learn", "    def begin(self, s): self.Q[:] = 0\n    def learn", "forgets"
    ),
    qlearn.wrong(None, "self.gamma *", "self.gamma * (s_next.moves != 8) *", "stops at a time-out"),
    approxq,
    approxq_in_loops,
    approxq.but("each weight's α", "self.alpha", "self.alphas"),
    approxq.but("a new array", "self.weights +=", "self.weights = self.weights +"),
    copied("approxq"),
    approxq_in_loops.wrong("the difference recomputed between weights", "- old", "- self.q(s, a)"),
    approxq_in_loops.wrong(
        "the difference recomputed between weights",
        "(target - old)",
        f"(reward + self.gamma * {FUTURE} - self.q(s, a))",
        "all recomputed",
    ),
    approxq.wrong("no discount", "self.gamma * ", ""),
    approxq_in_loops.wrong("a maximum over illegal moves", "s_next.legal_moves", "range(4)"),
    approxq.wrong("no feature in the step", " * s.features[a]", ""),
    approxq.wrong("the next state's features", "s.features", "s_next.features"),
    approxq.wrong("no difference", " - self.q(s, a)", ""),
    approxq.wrong("the wrong sign", "+=", "-="),
    approxq.wrong("a fixed step size", "self.alpha", "0.01"),
    approxq_in_loops.wrong(
        "positive features only", "self.weights[i] =", "if f > 0: self.weights[i] ="
    ),
    approxq.wrong(None, "s.features[a]", "abs(s.features[a])", "no signs"),
    approxq.wrong(None, "s.features[a]", "s.features[a].clip(-1, 1)", "clipped features"),
    td_in_dict,
    q_in_dict,
    with_setup(td, "", "self.V = {}").but(
        "a plain dictionary",
        "V[s] +=",
        "for t in {s, s_next} - {*V}: V[t] = 0\n        V[s] +=",
    ),
    with_setup(qlearn, "", "self.Q = {}").but(
        "a plain dictionary", "Q[s, a] +=", "Q.setdefault((s, a), 0.5)\n        Q[s, a] +="
    ),
    with_setup(approxq_in_loops, "", "self.weights = dict.fromkeys(w.feature_names, 0)").but(
        "weights by name", "enumerate(s.features[a])", "zip(self.weights, s.features[a])"
    ),
    direct.but("", "self.returns = ", "self.N, self.returns = {}, ").but(
        "counts named N",
        MEAN,
        "self.N[s] = self.N.get(s, 0) + 1; self.V[s] += (G - self.V[s]) / self.N[s]",
    ),
    model.but("lists named N", "self.seen", "self.N"),
    model_in_numpy.but("an array named N", "self.counts", "self.N"),
    td_in_dict.wrong("a table of its own", "self.V", "self.values"),
    q_in_dict.wrong("a table of its own", "self.Q", "self.values"),
    td.wrong("α twice", "self.alpha", "self.alpha * self.visit(s)"),
    td.wrong(None, "self.alpha", "self.alpha / 2", "half of α"),
    td.wrong("a step size that falls too fast", "self.alpha", "1 / (1 + self.N[s]) ** 2"),
    counting.wrong("a step size that falls too fast", "+ 1)", "+ 1) ** 2"),
    td.but(
        "", "V, alpha = self.V, self.alpha", "self.n[s] += 1; V, alpha = self.V, 1 / self.n[s]"
    ).wrong(
        "counts that start again",
        "    def learn",
        "    def begin(self, s): self.n = collections.Counter()\n    def learn",
    ),
    shadowed,
    qlearn.wrong("a misplaced bracket", "future - Q[s, a])", "(future - Q[s, a]))"),
    qlearn.wrong("no α at the end", "self.alpha", "1 if s_next.terminal else self.alpha"),
    qlearn.wrong("a move for a value", FUTURE, "np.argmax(self.Q[s_next])", "argmax"),
    td.wrong("the wrong sign", "+=", "-="),
    approxq.wrong("overwriting the old value", "+=", "="),
    approxq.wrong("the same move again", FUTURE, "self.q(s_next, a)"),
    approxq.wrong("SARSA for Q", FUTURE, "self.q(s_next, self.explore(s_next))"),
]
