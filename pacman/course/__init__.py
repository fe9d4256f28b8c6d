"""A course: exercises, a checker that names the mistake, and grading.

These are the names from which an exercise's file is made. See `docs/teachers.md`.
"""

from pacman.course.cases import Case, grid, maze, random_grid
from pacman.course.designs import Design
from pacman.course.gauges import Gauge, Numbers, Step, name_of, q_entries
from pacman.course.habits import Habits
from pacman.course.questions import Question, Questions
from pacman.course.rounds import Rounds
from pacman.course.slips import OneStep, one_step_slips
from pacman.course.sweeps import Sweeps, best_sum
from pacman.course.updates import Update, Updates, one_step
from pacman.course.verdict import number, term

__all__ = [
    "Case",
    "Design",
    "Gauge",
    "Habits",
    "Numbers",
    "OneStep",
    "Question",
    "Questions",
    "Rounds",
    "Step",
    "Sweeps",
    "Update",
    "Updates",
    "best_sum",
    "grid",
    "maze",
    "name_of",
    "number",
    "one_step",
    "one_step_slips",
    "q_entries",
    "random_grid",
    "term",
]
