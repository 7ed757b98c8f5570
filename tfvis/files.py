"""Where tfvis keeps things, and how it writes them safely."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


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


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old content or the new, even after a kill or a full disk."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
