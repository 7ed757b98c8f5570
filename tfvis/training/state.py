"""A run's progress, saved now and then so that an interrupted run resumes."""

import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from pydantic import TypeAdapter
from torch import Tensor

from tfvis.files import write_file
from tfvis.networks.architectures import Network
from tfvis.networks.checkpoint.removal import STATE_FILE
from tfvis.training.optimisers import Updater


@dataclass(frozen=True)
class Check:
    epoch: float
    train_loss: float
    dev_loss: float
    dev_accuracy: float  # percent


_CHECKS = TypeAdapter(list[Check])


@dataclass
class Progress:
    keeps_best: bool = True  # or else the last weights
    checks: list[Check] = field(default_factory=list)
    best: dict[str, Tensor] = field(
        default_factory=dict
    )  # the weights at `best_check`, if it keeps them
    # By layer: (snapshots, filters, static taps). "epoch" holds the snapshots' times.
    paths: dict[str, Tensor] = field(default_factory=dict)

    @property
    def best_check(self) -> Check:
        if not self.keeps_best:
            return self.checks[-1]
        return max(self.checks, key=lambda check: (check.dev_accuracy, -check.dev_loss))

    @property
    def record(self) -> dict[str, Any]:
        """For a checkpoint's metrics."""
        return {"chosen_epoch": self.best_check.epoch, "curve": list(map(asdict, self.checks))}

    def record_shapes(self, network: Network, epoch: float) -> None:
        snapshot = {"epoch": torch.tensor(epoch)} | {
            name: torch.cat([conv.static_offsets for _, conv in layer.numbered_banks()])
            for name, layer in network.convs.items()
        }
        for name, value in snapshot.items():
            latest = value.detach().cpu()[None]
            self.paths[name] = torch.cat([self.paths.get(name, latest[:0]), latest])


def save_state(
    folder: Path, fingerprint: str, network: Network, updater: Updater, progress: Progress
) -> None:
    groups = {
        "network": network.state_dict(),
        "updater": updater.state(),
        "best": progress.best,
        "paths": progress.paths,
    }
    tensors = {
        f"{group}:{name}": value.cpu().contiguous()
        for group, values in groups.items()
        for name, value in values.items()
    }
    metadata = {"fingerprint": fingerprint, "checks": _CHECKS.dump_json(progress.checks).decode()}
    folder.mkdir(parents=True, exist_ok=True)
    write_file(folder / STATE_FILE, safetensors.torch.save(tensors, metadata), overwrite=True)


def restore_state(folder: Path, fingerprint: str, network: Network, updater: Updater) -> Progress:
    """The saved progress of this same run, else none."""
    path = folder / STATE_FILE
    if not path.exists():
        return Progress()
    try:
        file = safetensors.safe_open(path, "pt")
    except safetensors.SafetensorError:
        logging.getLogger(__name__).warning("%s is damaged, so training starts afresh.", path)
        return Progress()
    groups: dict[str, dict[str, Tensor]] = {"network": {}, "updater": {}, "best": {}, "paths": {}}
    with file:
        metadata = file.metadata() or {}
        if metadata.get("fingerprint") != fingerprint:
            return Progress()
        for key in file.keys():  # noqa: SIM118 (not a dict)
            group, name = key.split(":")
            groups[group][name] = file.get_tensor(key).clone()
    network.load_state_dict(groups["network"])
    updater.restore(groups["updater"])
    checks = _CHECKS.validate_json(metadata["checks"])
    return Progress(checks=checks, best=groups["best"], paths=groups["paths"])
