"""A gamepad works every screen by standing in for the keyboard."""

import pygame
from pygame._sdl2 import controller

# A stick must go this far to count, and come back this far to let go, so that it doesn't flutter.
PUSHED, RELEASED = 0.55, 0.35
FULL_TILT = 32_768
AXES = {0: (pygame.K_LEFT, pygame.K_RIGHT), 1: (pygame.K_UP, pygame.K_DOWN)}
BUTTONS = {
    pygame.CONTROLLER_BUTTON_DPAD_UP: pygame.K_UP,
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: pygame.K_DOWN,
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: pygame.K_LEFT,
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: pygame.K_RIGHT,
    pygame.CONTROLLER_BUTTON_A: pygame.K_RETURN,
    pygame.CONTROLLER_BUTTON_Y: pygame.K_TAB,
    pygame.CONTROLLER_BUTTON_START: pygame.K_SPACE,
    pygame.CONTROLLER_BUTTON_BACK: pygame.K_ESCAPE,
}
# SDL doesn't know what a plain joystick's buttons are called.
PLAIN_BUTTONS = {0: pygame.K_RETURN, 1: pygame.K_SPACE, 3: pygame.K_TAB, 6: pygame.K_ESCAPE}


class Gamepads:
    def __init__(self) -> None:
        pygame.joystick.init()
        controller.init()
        self._sticks: dict[int, pygame.joystick.JoystickType] = {}  # by instance, as is the next
        self._known: dict[int, controller.Controller] = {}
        self._down: dict[tuple[int, str], int] = {}  # the key that a pad's part holds down
        for index in range(pygame.joystick.get_count()):
            self._open(index)

    def close(self) -> None:
        """SDL's joysticks stay on: turning them off can unload a driver whose thread still runs."""
        self._sticks, self._known = {}, {}

    def as_keys(self, event: pygame.Event) -> list[pygame.Event]:
        """The presses and releases that it stands for. Any other event stands for itself."""
        match event.type:
            case pygame.JOYDEVICEADDED:
                self._open(event.device_index)
            case pygame.JOYDEVICEREMOVED:
                self._sticks.pop(pad := event.instance_id, None)
                self._known.pop(pad, None)
                parts = [part for owner, part in self._down if owner == pad]
                return [release for part in parts for release in self._hold(pad, part, None)]
            case pygame.CONTROLLERAXISMOTION:
                return self._tilt(event.instance_id, event.axis, event.value / FULL_TILT)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                return self._button(event, BUTTONS, pygame.CONTROLLERBUTTONDOWN)
            case _ if getattr(event, "instance_id", None) in self._known:
                pass  # a known pad reports everything a second time, as a plain joystick
            case pygame.JOYAXISMOTION:
                return self._tilt(event.instance_id, event.axis, event.value)
            case pygame.JOYHATMOTION:
                pad, (x, y) = event.instance_id, event.value
                return self._tilt(pad, 0, x, "hat") + self._tilt(pad, 1, -y, "hat")
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                return self._button(event, PLAIN_BUTTONS, pygame.JOYBUTTONDOWN)
            case _:
                return [event]
        return []

    def _open(self, index: int) -> None:
        try:
            stick = pygame.Joystick(index)
            self._sticks[stick.get_instance_id()] = stick
            if controller.is_controller(index):
                self._known[stick.get_instance_id()] = controller.Controller(index)
        except pygame.error:  # it was unplugged again at once
            return

    def _button(self, event: pygame.Event, keys: dict[int, int], down: int) -> list[pygame.Event]:
        key = keys.get(event.button) if event.type == down else None
        return self._hold(event.instance_id, f"button {event.button}", key)

    def _tilt(self, pad: int, axis: int, tilt: float, kind: str = "stick") -> list[pygame.Event]:
        if axis not in AXES:
            return []
        part, key = f"{kind} {axis}", AXES[axis][tilt > 0]
        needed = RELEASED if self._down.get((pad, part)) == key else PUSHED
        return self._hold(pad, part, key if abs(tilt) >= needed else None)

    def _hold(self, pad: int, part: str, key: int | None) -> list[pygame.Event]:
        before = self._down.pop((pad, part), None)
        if key is not None:
            self._down[pad, part] = key
        changes = (pygame.KEYUP, before), (pygame.KEYDOWN, key)
        return [
            pygame.Event(kind, key=code, mod=0, unicode="")
            for kind, code in changes
            if code is not None and key != before
        ]
