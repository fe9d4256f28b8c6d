"""Gymnasium's environments, and bare tables of transitions, as worlds."""
