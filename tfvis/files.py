"""Where tfvis keeps things, and how it writes them safely."""

import glob
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from platformdirs import user_cache_path, user_data_path

from tfvis.errors import TfvisError


def bundled(name: str) -> Path:
    """`app` or `checkpoints`: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("TFVIS_CACHE") or user_cache_path("tfvis")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def default_models_folder() -> Path:
    return Path(os.environ.get("TFVIS_MODELS") or user_data_path("tfvis") / "models")


def check_destination(path: str | os.PathLike[str], overwrite: bool = False) -> None:
    """Refuses what `write_file` would refuse. Call it before long work."""
    path = Path(path).expanduser()
    try:
        if is_stream(path):
            return
        target = Path(os.path.realpath(path))
        if target.is_dir():
            raise TfvisError(f"{path} is a folder. Name a file.")
        if not target.parent.is_dir():
            raise TfvisError(f"Cannot write {path}: there is no folder {target.parent}.")
        if not os.access(target.parent, os.W_OK | os.X_OK):
            raise TfvisError(f"Cannot write {path}: the folder {target.parent} is read-only.")
        if target.exists() and not overwrite:
            raise TfvisError(f"{path} already exists.", flag="--overwrite")
        if target.exists() and not os.access(target, os.W_OK):
            raise TfvisError(f"Cannot replace {path}: it is read-only.")
    except OSError as error:
        raise _cannot_write(path, error) from None


def write_file(path: str | os.PathLike[str], content: bytes | str, overwrite: bool = False) -> None:
    """Readers see the old content or the new, even after a kill or a full disk.

    A string is written as UTF-8. A symbolic link stays, and the file that it names is written.
    """
    path = Path(path).expanduser()
    check_destination(path, overwrite)
    content = content.encode() if isinstance(content, str) else content
    try:
        if is_stream(path):
            with path.open("ab") as stream:
                stream.write(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except BrokenPipeError:
        raise  # The reader has seen enough, as with `| head`.
    except OSError as error:
        raise _cannot_write(path, error) from None


def is_stream(path: Path) -> bool:
    """A pipe, a terminal, or standard output wherever the shell has sent it."""
    is_descriptor = path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    return is_descriptor or path.is_fifo() or path.is_char_device()


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A hidden name beside the target, which is cleared afterwards.

    A killed process cannot clear its draft, so the next write to the same target does.
    """
    start = f".{target.name[:40]}."
    for path in target.parent.glob(f"{glob.escape(start)}*.draft"):
        maker = re.fullmatch(r"(?:(\d{1,9})-)?[0-9a-f]{8}\.draft", path.name.removeprefix(start))
        if maker and not (maker[1] and psutil.pid_exists(int(maker[1]))):
            _remove(path)
    draft = target.with_name(f"{start}{os.getpid()}-{secrets.token_hex(4)}.draft")
    try:
        yield draft
    finally:
        _remove(draft)


def _remove(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    with suppress(OSError):
        draft.unlink()


def _replace(target: Path, content: bytes) -> None:
    with draft_of(target) as draft:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)  # A private file stays private.
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)


def _cannot_write(path: Path, error: OSError) -> TfvisError:
    return TfvisError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.")
