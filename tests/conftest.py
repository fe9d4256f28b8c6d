import json
import os
from dataclasses import dataclass

import pytest
from driver import Driver
from hypothesis import HealthCheck, settings

from pacman.cli.main import main

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=3000)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")  # importing an older Gymnasium changes it
    monkeypatch.setattr("platformdirs.user_data_dir", lambda name: str(tmp_path / "data"))


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The message, which must be all there is."""
        lines = [line for line in self.err.splitlines() if not line.startswith("Compiling")]
        assert (self.status, len(lines)) == (2, 1), self.err
        return lines[0]


@pytest.fixture
def cli(capsys):
    def run(command):
        status = main(command.split() if isinstance(command, str) else command)
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def window():
    drivers = []

    def open_(scene):
        drivers.append(Driver(scene))
        return drivers[-1]

    yield open_
    for driver in drivers:
        driver.app.close()
