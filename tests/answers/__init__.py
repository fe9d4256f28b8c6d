"""Answers as a class would write them: right ones, and wrong ones with the slip to be named."""

from answers import learners, others, solvers
from answers.forms import Answer

ANSWERS: list[Answer] = [*solvers.ANSWERS, *learners.ANSWERS, *others.ANSWERS]
