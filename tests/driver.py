from concurrent.futures import Future

import pygame

from pacman.ui.app import App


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

    def type(self, text):
        for letter in text:
            self.tap(letter.lower())
            self.send(pygame.TEXTINPUT, text=letter)

    def reach(self, kind):
        self.until(lambda: isinstance(self.scene, kind), 50)
        return self.scene

    def choose(self, label):
        """Go down a menu to that row."""
        labels = [row.label for row in self.scene.rows]
        self.tap(*["down"] * ((labels.index(label) - self.scene.selected) % len(labels)))

    @property
    def notice(self):
        return self.app._notice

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
            for work in vars(self.scene).values():
                if isinstance(work, Future):
                    work.exception()
            self.scene.update(0.02)
        self.app.frame([], 0)
        assert condition() or not must

    @property
    def place(self):
        return self.scene.loop.state.position(self.scene.loop.state.pacman)
