"""What `judge`, `demo`, `snap` and `match judge` share: show a verdict and save its picture."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from paniclab_vision.hosts.cli.output import say, say_json, say_verdict
from paniclab_vision.locales import InputError, Text
from paniclab_vision.referee.verdict import Status

if TYPE_CHECKING:
    from paniclab_vision.hosts.desktop.referee import Judged

_LONGEST_STEM_CHARACTERS = 80  # Leaves room for a suffix within a file name's 255 bytes.


@dataclass(frozen=True)
class Reporter:
    """Prints verdicts, and saves their marked pictures where `out` says."""

    as_json: bool
    out: Path | None
    several: bool = False

    def report(self, judged: "Judged", name: str, **more: object) -> Status:
        """Print one verdict and return its status. `name` is the photo's; `more` joins the JSON."""
        verdict, status = judged.verdict, judged.verdict.status
        marked = None
        try:
            marked = self._save_marked_picture(judged, Path(name).stem[:_LONGEST_STEM_CHARACTERS])
        except InputError as error:
            say(error.text, verdict.lang, aside=True)
            status = Status.ERROR
        if self.as_json:
            say_json(verdict.to_dict() | {"marked": marked and str(marked)} | more)
            return status
        if self.several and verdict.status is not Status.ERROR:
            say(f"== {name}")
        say_verdict(verdict)
        if marked:
            say(Text("Marked picture: {path}", path=str(marked)), verdict.lang)
        return status

    def _save_marked_picture(self, judged: "Judged", stem: str) -> Path | None:
        if (
            judged.picture is None
            or judged.verdict.status is Status.ERROR
            or (self.as_json and not self.out)
        ):
            return None
        from paniclab_vision.hosts.desktop.marked import marked_picture
        from paniclab_vision.hosts.desktop.saving import SUFFIXES, save_marked
        from paniclab_vision.store.disk.files import data_folder, free_path

        folder = Path() if os.access(".", os.W_OK) else data_folder() / "pictures"
        if self.out is None or os.path.isdir(self.out) or not self.out.suffix:
            path = free_path((self.out or folder) / f"{stem}-verdict.jpg")
        elif self.several and self.out.suffix.lower() in SUFFIXES:
            path = free_path(self.out.with_stem(f"{self.out.stem}-{stem}"))
        else:
            path = self.out
        save_marked(marked_picture(judged.picture, judged.verdict), path)
        return path
