"""The maze game: layouts, rules, ghosts and features. Nothing here draws."""
