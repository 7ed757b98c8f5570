"""The process behind a background run: a job comes in, and its state goes out, both as JSON."""

import os
import sys
from contextlib import redirect_stdout

from pydantic import TypeAdapter

from tfvis.errors import TfvisError
from tfvis.training.running.jobs import Job, RunState

JOB, STATE = TypeAdapter(Job), TypeAdapter(RunState)


def work() -> None:
    """Each line of the output is a state, and replaces the last."""
    job, output = JOB.validate_json(sys.stdin.buffer.read()), sys.stdout.buffer

    def send(state: RunState) -> None:
        try:
            output.write(STATE.dump_json(state) + b"\n")
            output.flush()
        except OSError:  # The server has stopped. Windows calls that EINVAL, and not a broken pipe.
            os._exit(1)

    try:
        with redirect_stdout(sys.stderr):
            job.run(report=send)
    except KeyboardInterrupt:
        sys.exit(1)
    except (TfvisError, OSError) as error:
        send(RunState(error=str(error)))
