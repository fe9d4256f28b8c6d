import pygame

from pacman.ui.app import App
from pacman.ui.busy import Busy


class Driver:
    """Works the real window with events, as a person would."""

    def __init__(self, scene):
        self.app = App(scene, (800, 600))
        self.app.frame([], 0)

    @property
    def scene(self):
        return self.app.scene

    def send(self, kind, **details):
        self.app.frame([pygame.Event(kind, **details)], 0)

    def tap(self, *names):
        for name in names:
            self.send(pygame.KEYDOWN, key=pygame.key.key_code(name))
            self.send(pygame.KEYUP, key=pygame.key.key_code(name))

    def click(self, point):
        self.send(pygame.MOUSEBUTTONDOWN, pos=point, button=1)
        self.send(pygame.MOUSEBUTTONUP, pos=point, button=1)

    def drag(self, first, *others):
        self.send(pygame.MOUSEBUTTONDOWN, pos=first, button=1)
        for point in others:
            self.send(pygame.MOUSEMOTION, pos=point)
        self.send(pygame.MOUSEBUTTONUP, pos=others[-1], button=1)

    def scroll(self, point, notches):
        self.send(pygame.MOUSEMOTION, pos=point)
        self.send(pygame.MOUSEWHEEL, y=notches)

    def wait(self, seconds):
        self.until(lambda: False, round(seconds * 50), must=False)

    def until(self, condition, frames=20_000, must=True):
        for _ in range(frames):
            if condition():
                break
            if isinstance(self.scene, Busy):
                self.scene._next.exception()
            self.scene.update(0.02)
        self.app.frame([], 0)
        assert condition() or not must

    @property
    def place(self):
        return self.scene.loop.state.position(self.scene.loop.state.pacman)
