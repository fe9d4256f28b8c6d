"""The maze on screen: its look, its animation, and the scenes that show it."""
