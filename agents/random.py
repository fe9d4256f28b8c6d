from pacman import Agent, Observation, compiled


class RandomAgent(Agent):
    """Any open direction, each as likely as the others: the baseline to beat."""

    @compiled
    def act(self, s: Observation) -> int:
        return s.legal_moves[self.random.below(len(s.legal_moves))]
