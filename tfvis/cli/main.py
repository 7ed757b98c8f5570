"""The `tfvis` command."""

import errno
import io
import os
import sys

import click

from tfvis.cli import describe, figures, page, reproduce, score, serve, train
from tfvis.cli.options import echo
from tfvis.errors import TfvisError

_FOR_USERS = [serve.app, describe.inspect, describe.card, figures.figures, page.page]
_FOR_USERS += [score.predict, score.evaluate, score.suspects, score.report]
_FOR_USERS += [train.train, train.recipe, train.atlas]
_FOR_MAINTAINERS = [describe.measure, reproduce.reproduce]


class _InTwoLists(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in (("Commands", _FOR_USERS), ("For maintainers", _FOR_MAINTAINERS)):
            with formatter.section(title):
                formatter.write_dl([(str(c.name), c.get_short_help_str(80)) for c in commands])


@click.group(
    cls=_InTwoLists,
    commands=_FOR_USERS + _FOR_MAINTAINERS,
    context_settings={"help_option_names": ["-h", "--help"]},
)
def tfvis() -> None:
    """See where the filters of a transformable CNN read.

    MODEL is a checkpoint folder, or a model's name, such as sst2-tf-dcnn or one that you trained.
    """


def main() -> None:
    """Every failure is one line on standard error, and a non-zero status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        tfvis.main(sys.argv[1:] or ["--help"], "tfvis", standalone_mode=False)
    except click.Abort:
        _fail("Interrupted.", 130)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except TfvisError as error:
        _fail(f"{error} See {error.flag}." if error.flag else str(error), 1)
    except OSError as error:
        # The reader has seen enough, as with `| head`. Windows reports that as EINVAL.
        if error.errno in (errno.EPIPE, errno.EINVAL) and error.filename is None:
            os._exit(1)
        _fail(str(error), 1)
    except ModuleNotFoundError as error:
        extra = "cluster" if error.name == "distributed" else "train"
        _fail(f"This needs {error.name}. In a clone of tfvis, run: pip install '.[{extra}]'", 1)


def _fail(message: str, status: int) -> None:
    echo(f"tfvis: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)
