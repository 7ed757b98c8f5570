"""What `tfvis app` tells the Streamlit script, through the environment."""

import ipaddress
import json
import os
from dataclasses import dataclass
from pathlib import Path

from tfvis.files import default_models_folder

_VARIABLE = "TFVIS_APP"


@dataclass(frozen=True)
class Serving:
    models: tuple[Path, ...] = ()
    classroom: bool = False
    allow_training: bool = False

    def to_environment(self) -> dict[str, str]:
        models = [str(folder.resolve()) for folder in self.models]
        return {_VARIABLE: json.dumps([models, self.classroom, self.allow_training])}

    @classmethod
    def from_environment(cls) -> "Serving":
        if _VARIABLE not in os.environ:
            return cls()
        models, classroom, allow_training = json.loads(os.environ[_VARIABLE])
        return cls(tuple(map(Path, models)), classroom, allow_training)

    @property
    def shelves(self) -> tuple[Path, ...]:
        """A class sees only the models that were named: an atlas holds phrases of training text."""
        return self.models if self.classroom else (*self.models, default_models_folder())

    def can_train(self, host: str | None) -> bool:
        return not self.classroom and (self.allow_training or is_loopback(host))


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
