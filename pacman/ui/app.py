"""The one window loop. It shows the top one of a stack of scenes."""

import time
from collections.abc import Iterable
from itertools import chain

import pygame
from pygame import Surface

from pacman.ui import sprites, theme
from pacman.ui.canvas import Canvas, Hotspot, Point, Repainter
from pacman.ui.gamepad import Gamepads
from pacman.ui.keyboard import meant
from pacman.ui.scene import DIRECTION_KEYS, Key, Scene, draw_hints, draw_key_list
from pacman.ui.sound import Sound
from pacman.ui.title import open_dropped

FPS = 60
USUAL_SIZE, SMALLEST_SIZE = (1280, 800), (800, 600)
NAP_MS = 200  # short enough for Ctrl-C to feel prompt
NOTICE_SECONDS = 5.0


def open_window(size: tuple[int, int]) -> pygame.Window:
    """A resizable window, no larger than the desktop."""
    pygame.display.init()
    desktop = pygame.display.get_desktop_sizes()[0]
    width, height = (
        min(wanted, available, max(round(available * 0.88), smallest))
        for wanted, available, smallest in zip(size, desktop, SMALLEST_SIZE, strict=True)
    )
    window = pygame.Window("Pacman", (width, height), resizable=True, allow_high_dpi=True)
    pygame.key.stop_text_input()
    window.set_icon(sprites.pacman(64, 2, 35))
    return window


class App:
    def __init__(self, first: Scene, size: tuple[int, int] = USUAL_SIZE) -> None:
        self.window = open_window(size)
        width, height = map(min, SMALLEST_SIZE, self.window.size)
        self.window.minimum_size = width, height
        self.sound, self.gamepads = Sound(), Gamepads()
        self.scenes: list[Scene] = []
        self.showing_keys = False
        self._fullscreen = False
        self._hotspots: list[Hotspot] = []
        self._repainter = Repainter()
        self._dragged: Hotspot | None = None
        self._mouse: Point = (-1, -1)
        self._held: set[int] = set()
        self._notice, self._notice_until = "", 0.0
        pygame.key.set_repeat(300, 40)
        self.push(first)

    @property
    def scene(self) -> Scene:
        return self.scenes[-1]

    def push(self, scene: Scene) -> None:
        scene.app = self
        self.scenes.append(scene)
        self._hotspots, self._dragged = [], None

    def pop(self) -> None:
        self._hotspots, self._dragged = [], None
        self.scenes.pop().leave()
        if self.scenes:
            self.scene.resume()

    def go_back(self) -> None:
        if not self.scene.objects_to_leaving(self.pop):
            self.pop()

    def quit(self) -> None:
        while self.scenes and not self.scene.objects_to_leaving(self.quit):
            self.pop()

    def replace(self, scene: Scene) -> None:
        self.pop()
        self.push(scene)

    def notify(self, message: str) -> None:
        self._notice, self._notice_until = message, time.monotonic() + NOTICE_SECONDS

    def run(self) -> None:
        """Until the window is closed, the last scene is left, or Ctrl-C is pressed."""
        clock = pygame.Clock()
        try:
            self.frame([], 0.0)
            while self.scenes:
                events = pygame.event.get()
                if not events and (self.showing_keys or not self.scene.animating):
                    event = pygame.event.wait(NAP_MS)
                    clock.tick()
                    notice_expired = self._notice and time.monotonic() > self._notice_until
                    if event.type == pygame.NOEVENT and not notice_expired:
                        continue
                    events = [event]
                self.frame(events, min(clock.tick(FPS) / 1000, 0.05))
        finally:
            self.close()

    def close(self) -> None:
        try:
            while self.scenes:
                self.pop()
        finally:
            self.sound.close()
            self.gamepads.close()
            self.window.destroy()

    def frame(self, events: Iterable[pygame.Event], seconds: float) -> None:
        for event in chain.from_iterable(map(self.gamepads.as_keys, events)):
            if self.scenes:
                self._handle(event)
        if self.scenes and not self.showing_keys:
            self.scene.update(seconds)
        self.sound.end_frame()
        if self.scenes:
            self.draw(self.window.get_surface())
            self.window.flip()

    def draw(self, surface: Surface) -> None:
        canvas = Canvas(surface, mouse=self._mouse)
        self._repainter.paint(canvas, self._paint)
        self._hotspots = canvas.hotspots

    def _paint(self, canvas: Canvas) -> None:
        area = canvas.area.copy()
        foot = canvas.cut(area, "bottom", 38)
        self.scene.draw(canvas, canvas.inset(area, 10).move(0, canvas.px(4)))
        if time.monotonic() > self._notice_until:
            self._notice = ""
        if self._notice:
            canvas.text(self._notice, foot.center, 15, theme.YELLOW, "center", width=foot.w - 20)
        else:
            draw_hints(canvas, canvas.inset(foot, 4), self._keys())
        if self.showing_keys:
            draw_key_list(canvas, self._keys())

    def _keys(self) -> list[Key]:
        own = self.scene.keys
        taken = {code for key in own for code in key.actions}
        general = [
            Key("Esc", "back" if len(self.scenes) > 1 else "quit", {pygame.K_ESCAPE: self.go_back}),
            Key("M", "sound on" if self.sound.muted else "mute", {pygame.K_m: self.sound.toggle}),
            Key("F11", "full screen", {pygame.K_F11: self._toggle_fullscreen}),
            Key("H", "all keys", {pygame.K_h: self._show_keys}),
        ]
        return [*own, *(key for key in general if not taken & key.actions.keys())]

    def _show_keys(self) -> None:
        self.showing_keys = True

    def _toggle_fullscreen(self) -> None:
        self._fullscreen = not self._fullscreen
        if self._fullscreen:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    def _handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            bound = {code for key in self._keys() for code in key.actions}
            event.key = meant(event, bound | DIRECTION_KEYS.keys())
        is_repeat = event.type == pygame.KEYDOWN and event.key in self._held
        if event.type == pygame.KEYDOWN:
            self._held.add(event.key)
            if not is_repeat:
                self._notice = ""  # it was about an earlier key, and hides the others
        elif event.type == pygame.KEYUP:
            self._held.discard(event.key)

        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type == pygame.DROPFILE:
            open_dropped(self, event.file)
        elif self.showing_keys and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self.showing_keys = is_repeat
        elif event.type == pygame.KEYDOWN:
            self._press(event, is_repeat)
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP):
            self._point(event)
        else:
            self.scene.handle(event)

    def _press(self, event: pygame.Event, is_repeat: bool) -> None:
        code = pygame.K_h if event.key == pygame.K_F1 else event.key
        key = next((key for key in self._keys() if code in key.actions), None)
        if key is None:
            self.scene.handle(event)
        elif key.repeats or not is_repeat:
            key.actions[code]()

    def _point(self, event: pygame.Event) -> None:
        # On a high-density screen, the surface has more pixels than the window has points.
        density = self.window.get_surface().get_width() / self.window.size[0]
        self._mouse = event.pos[0] * density, event.pos[1] * density
        if event.type == pygame.MOUSEBUTTONUP:
            dragged, self._dragged = self._dragged, None
            if dragged:
                dragged.release()
        elif event.type == pygame.MOUSEMOTION:
            if self._dragged:
                self._dragged.action(self._mouse)
        elif event.button == pygame.BUTTON_LEFT:
            under = (
                spot for spot in reversed(self._hotspots) if spot.area.collidepoint(self._mouse)
            )
            if spot := next(under, None):
                self._dragged = spot if spot.drags else None
                spot.action(self._mouse)
