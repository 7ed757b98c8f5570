import errno
import os
import sys

import click
import pytest

from tfvis.cli.main import main


@pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL])  # Windows gives the second
def test_a_closed_pipe_ends_a_command_quietly(monkeypatch, capsys, number):
    def closed(*_, **__):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(sys, "argv", ["tfvis", "recipe"])
    monkeypatch.setattr(click, "echo", closed)
    monkeypatch.setattr(os, "_exit", sys.exit)
    for stream in ("stdout", "stderr"):  # click wraps them once a pipe has closed
        monkeypatch.setattr(sys, stream, getattr(sys, stream))
    with pytest.raises(SystemExit) as stop:
        main()
    assert (stop.value.code, capsys.readouterr().err) == (1, "")
