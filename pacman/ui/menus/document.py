"""A maze in the editor, and its file."""

from pathlib import Path

from pacman.core import files
from pacman.maze import drafts
from pacman.maze.layout import GENERATED, Layout

SUFFIX, USUAL_PATH = ".lay", Path("runs", "my-maze.lay")


class Document:
    def __init__(self, first: Layout, path: Path | None = None) -> None:
        self.path = path
        self.saved = first  # or as it was opened
        self._written: tuple[Path, int] | None = None  # by this editor, and when

    @staticmethod
    def open(name: files.PathLike) -> "Document":
        """A bundled or generated maze is only a start. A file that isn't there yet is blank."""
        text, path = str(name).lower(), Path(name)
        if isinstance(name, str) and (
            text in files.bundled("layouts", SUFFIX) or text.startswith(f"{GENERATED}:")
        ):
            return Document(drafts.load_draft(name))
        if path.suffix.lower() == SUFFIX and not path.exists():
            files.check_writable(path)
            return Document(drafts.blank(), path)
        return Document(drafts.load_draft(name), path)

    @property
    def name(self) -> str:
        return (self.path or USUAL_PATH).stem

    @property
    def suggestion(self) -> str:
        """A name that no file has."""
        path = self.path or USUAL_PATH
        return files.numbered(path) if path.exists() else str(path)

    def would_replace(self, path: Path) -> bool:
        """Anything but what this editor last wrote."""
        return path.exists() and (path, path.stat().st_mtime_ns) != self._written

    def give_up(self, path: Path) -> None:
        """Another maze has been saved there."""
        if self.path and self.path.exists() and self.path.samefile(path):
            self.path = self._written = None

    def write(self, draft: Layout, path: Path) -> None:
        files.write_text(path, drafts.as_text(draft))
        self.path, self.saved, self._written = path, draft, (path, path.stat().st_mtime_ns)
