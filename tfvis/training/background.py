"""Training in a separate process. A server has one run, which all of its visitors share."""

import json
import os
import pickle
import re
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock, Thread
from typing import Unpack

import tfvis
from tfvis.errors import TfvisError
from tfvis.files import default_models_folder
from tfvis.folders import folders_in, shipped
from tfvis.tables import Rows
from tfvis.training.job import Job, RunState
from tfvis.training.planning import Choices, plan

# With -P, no random.py in the launch folder can stand in for Python's. The last path is for a clone
# that is not installed.
_WORK = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import work; work()"


class BackgroundRun:
    """Starts at once. The job's texts go to the process through a pipe, and never to disk."""

    def __init__(self, job: Job) -> None:
        self.folders, self.notes = list(job.recipes), job.notes
        self.state, self.cancelled = RunState(), False
        command = [sys.executable, "-P", "-c", _WORK, str(Path(tfvis.__file__).parents[1])]
        try:
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise TfvisError(f"Training could not start: {error.strerror}.") from error
        self._listener = Thread(target=self._listen, args=[pickle.dumps(job)], daemon=True)
        self._listener.start()

    @property
    def running(self) -> bool:
        return self._listener.is_alive()

    @property
    def error(self) -> str:
        status = self._process.returncode
        if status and not self.cancelled:
            return f"Training stopped with status {status}. The app's terminal may say why."
        return self.state.error

    def cancel(self) -> None:
        """Progress is kept, so the same job started again resumes."""
        if self.running:
            self.cancelled = True
            self._process.terminate()
            self.wait()

    def wait(self) -> None:
        self._listener.join()

    def _listen(self, request: bytes) -> None:
        with self._process as process:
            assert process.stdin and process.stdout
            with suppress(OSError), process.stdin:  # it may be cancelled before it reads
                process.stdin.write(request)
            for line in process.stdout:
                if line.endswith(b"\n"):  # or while it writes
                    self.state = RunState(*json.loads(line))


class RunSlot:
    """Holds the latest run until it is dismissed, or another starts."""

    def __init__(self) -> None:
        self.run: BackgroundRun | None = None
        self._lock = Lock()

    @property
    def busy(self) -> bool:
        run = self.run
        return run is not None and run.running

    def train(self, rows: Rows, name: str, **choices: Unpack[Choices]) -> BackgroundRun:
        """Into the models folder, under a name that is free."""
        if not re.fullmatch(r"\w[\w-]{0,59}", name):
            raise TfvisError("A model's name is up to 60 letters, digits, hyphens and underscores.")
        folder = default_models_folder() / name
        if name in shipped() | folders_in(folder.parent) or any(folder.glob("[!.]*")):
            raise TfvisError(f"There is already a model called {name}. Choose another name.")
        job = plan(rows, folder, twin=False, **choices)
        with self._lock:
            if self.busy:
                raise TfvisError("Another training run is in progress. Try again when it ends.")
            self.run = BackgroundRun(job)
            return self.run

    def dismiss(self) -> None:
        with self._lock:
            if not self.busy:
                self.run = None


def work() -> None:
    """In the run's process: a job comes in, and each line that goes out is its state, as JSON."""
    job, output = pickle.load(sys.stdin.buffer), sys.stdout.buffer

    def send(state: RunState) -> None:
        try:
            output.write(f"{json.dumps(state)}\n".encode())
            output.flush()
        except OSError:  # The server has stopped. Windows calls that EINVAL, and not a broken pipe.
            os._exit(1)

    try:
        with redirect_stdout(sys.stderr):
            replace(job, report=send).run()
    except KeyboardInterrupt:
        sys.exit(1)
    except (TfvisError, OSError) as error:
        send(RunState(error=str(error)))
