"""Files that outlive a run: saved agents, replays and high scores. Loading never runs code."""
