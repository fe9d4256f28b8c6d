"""The screens from which the others are opened: the title, settings, files and the maze editor."""
