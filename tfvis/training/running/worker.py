"""The process behind a background run: a job comes in, and its state goes out, both as JSON."""

import sys
from contextlib import redirect_stdout

from pydantic import Field, TypeAdapter

from tfvis.errors import TfvisError
from tfvis.settings import Settings
from tfvis.training.running.jobs import Job
from tfvis.training.state import Check

JOB = TypeAdapter(Job)


class RunState(Settings):
    """Each line of the output is one of these, and replaces the last."""

    curves: dict[str, list[Check]] = Field(default_factory=dict)  # by model, in training's order
    error: str = ""


def _work() -> None:
    job, output = JOB.validate_json(sys.stdin.buffer.read()), sys.stdout.buffer
    curves: dict[str, list[Check]] = {}

    def send(error: str = "") -> None:
        # If the server has stopped, this fails, and so ends the run with it.
        output.write(RunState(curves=curves, error=error).model_dump_json().encode() + b"\n")
        output.flush()

    def report(name: str, checks: list[Check]) -> None:
        curves[name] = checks
        send()

    try:
        with redirect_stdout(sys.stderr):
            job.run(report=report)
    except (BrokenPipeError, KeyboardInterrupt):
        sys.exit(1)
    except (TfvisError, OSError) as error:
        send(str(error))


if __name__ == "__main__":
    _work()
