"""`tfvis train` in a separate process, one run at a time."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from threading import Lock, Thread

from tfvis.checkpoint.shelf import shipped, twin_folder, work_folder
from tfvis.checkpoint.write import check_destination
from tfvis.errors import TfvisError
from tfvis.training.state import CHECKS, CURVE_FILE, Check

_ONE_AT_A_TIME = Lock()


def new_model_folder(shelf: Path, name: str, twin: bool) -> Path:
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise TfvisError("A model's name is up to 60 letters, digits, hyphens and underscores.")
    folder = shelf / name
    for each in [folder, twin_folder(folder)][: 1 + twin]:
        if each.name in shipped() or each.exists():
            raise TfvisError(f"There is already a model called {each.name}. Choose another name.")
        check_destination(each, overwrite=False)
    return folder


class BackgroundRun:
    """Starts at once. The file's copy is deleted when the run ends."""

    def __init__(self, content: bytes, name: str, folder: Path, flags: Sequence[str]) -> None:
        if not _ONE_AT_A_TIME.acquire(blocking=False):
            raise TfvisError("Another training run is in progress. Try again when it ends.")
        self.folder, self.error, self.cancelled = folder, "", False
        try:
            scratch = tempfile.TemporaryDirectory(prefix="tfvis-")
            file = Path(scratch.name) / Path(name).name
            file.write_bytes(content)
            self._process = subprocess.Popen(
                [sys.executable, "-m", "tfvis", "train", str(file), f"--out={folder}", *flags],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            _ONE_AT_A_TIME.release()
            raise TfvisError(f"Training could not start: {error.strerror}.") from error
        self._watcher = Thread(target=self._watch, args=(scratch,), daemon=True)
        self._watcher.start()

    @property
    def running(self) -> bool:
        return self._watcher.is_alive()

    def curves(self) -> dict[str, list[Check]]:
        """The dev checks so far, by model."""
        curves = {}
        for folder in (self.folder, twin_folder(self.folder)):
            try:
                content = (work_folder(folder) / CURVE_FILE).read_bytes()
            except FileNotFoundError:
                continue
            curves[folder.name] = CHECKS.validate_json(content)
        return curves

    def cancel(self) -> None:
        """Progress is kept, so the same run started again resumes."""
        self.cancelled = self.running
        self._process.terminate()
        self.wait()

    def wait(self) -> None:
        self._watcher.join()

    def _watch(self, scratch: "tempfile.TemporaryDirectory[str]") -> None:
        try:
            with scratch:
                lines = self._process.communicate()[1].decode(errors="replace").splitlines()
            if status := self._process.returncode:
                told = [
                    line.removeprefix("tfvis: ") for line in lines if line.startswith("tfvis: ")
                ]
                self.error = told[-1] if told else f"Training stopped with status {status}."
        finally:
            _ONE_AT_A_TIME.release()
