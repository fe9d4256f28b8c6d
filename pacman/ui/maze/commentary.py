"""All that explains a position: the panel, what the mouse points at, and the marks on the maze."""

from pygame import Rect

from pacman.core.moves import NAMES
from pacman.learning.agent import Explanation
from pacman.maze.hindsight import Verdict
from pacman.maze.outlook import Outlook, outlook
from pacman.maze.state import State
from pacman.ui import theme
from pacman.ui.canvas import Canvas, Layer
from pacman.ui.maze import overlays, verdict
from pacman.ui.maze.explanation import Pointables, draw_panel, move_color
from pacman.ui.maze.glossary import Glossary, spelled
from pacman.ui.maze.influences import mark_influences
from pacman.ui.maze.reasons import ranked
from pacman.ui.maze.stage import Stage
from pacman.ui.maze.view import MazeView


class Commentary:
    def __init__(self) -> None:
        self.glossary: Glossary | None = None  # without one, it goes by the features' names
        self.verdict: Verdict | None = None  # on this very position
        self.shows_regions = True
        self.pointed: str | int | None = None  # a feature's name, or a move
        self.pointables: Pointables = {}  # on the screen
        self._panel = Layer()
        self._tiles: overlays.Tiles = []
        self._surveyed: tuple[State, int, Outlook] | None = None
        self._tiled: tuple[Outlook, int] | None = None  # with the size of a cell

    def prepare(self, state: State) -> None:
        """Compile now, and not in the first frame."""
        for move in state.legal_moves[:1]:
            outlook(state, move, 0)

    def toggle_regions(self) -> None:
        self.shows_regions = not self.shows_regions

    def _surveyed_move(self, state: State, chosen: int | None) -> int | None:
        """The one whose safe region is drawn."""
        moves = self.pointed, self.verdict and self.verdict.other, chosen
        legal = state.legal_moves if self.shows_regions and not state.terminal else ()
        return next((move for move in moves if isinstance(move, int) and move in legal), None)

    def _outlook(self, state: State, move: int) -> Outlook:
        if not (self._surveyed and self._surveyed[0] is state and self._surveyed[1] == move):
            self._surveyed = state, move, outlook(state, move, overlays.REACH_TURNS)
        return self._surveyed[2]

    def draw_panel(
        self,
        canvas: Canvas,
        area: Rect,
        state: State,
        explanation: Explanation | None,
        chosen: int | None,
    ) -> None:
        if self.glossary is None and explanation and explanation.weights:
            self.glossary = Glossary.guessed(explanation.weights)
        glossary = self.glossary or Glossary({})
        if state.terminal:
            otherwise = (
                "The maze is cleared." if state.won else "Caught. Look back a few turns to see why."
            )
        else:
            otherwise = "There are no values to show for this position."

        def paint(layer: Canvas) -> None:
            rest = layer.area.copy()
            if self.verdict:
                verdict.draw_verdict(layer, layer.cut(rest, "top", verdict.HEIGHT, 8), self.verdict)
            found = draw_panel(layer, rest, explanation, chosen, glossary, otherwise)
            self.pointables = {name: box.move(area.topleft) for name, box in found.items()}

        key = explanation, chosen, otherwise, self.verdict, area.topleft
        self._panel.draw(canvas, area, key, paint)
        under = (name for name, box in self.pointables.items() if box.collidepoint(canvas.mouse))
        self.pointed = next(under, None)
        if (move := self._surveyed_move(state, chosen)) is not None:
            foot = canvas.cut(canvas.inset(area, 14).move(0, canvas.px(4)), "bottom", 16)
            overlays.draw_legend(canvas, foot, NAMES[move], bool(self._outlook(state, move).safe))
        if isinstance(name := self.pointed, str):
            canvas.tip(self.pointables[name], spelled(name), glossary.meaning(name))

    def draw_on_maze(
        self,
        canvas: Canvas,
        area: Rect,
        view: MazeView,
        stage: Stage,
        explanation: Explanation | None,
        chosen: int | None,
    ) -> None:
        state = stage.after
        if (move := self._surveyed_move(state, chosen)) is not None:
            found = self._outlook(state, move)
            if not (self._tiled and self._tiled[0] is found and self._tiled[1] == view.cell):
                self._tiled, self._tiles = (found, view.cell), overlays.tiles_of(view, found)
            overlays.draw_tiles(canvas, view, self._tiles)
        if self.verdict:
            overlays.draw_tags(canvas, area, view, stage, verdict.chance_tags(self.verdict))
        elif explanation:
            if len(moves := ranked(explanation, chosen)) > 1:
                mark_influences(canvas, view, stage, explanation.influences, moves)
            overlays.draw_tags(canvas, area, view, stage, value_tags(explanation, chosen))


def value_tags(explanation: Explanation, chosen: int | None) -> list[overlays.Tag]:
    return [
        (move, theme.number(explanation.values[move]), move_color(rank))
        for rank, move in enumerate(ranked(explanation, chosen))
    ]
