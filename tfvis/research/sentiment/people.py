"""The rows that people labelled as negative, neutral or positive."""

from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

from tfvis.research.added_text.held_out import HeldOut
from tfvis.research.datasets import everyday
from tfvis.text.labelled import THREE_WAY_SENTIMENT, Dataset, Labelled
from tfvis.text.tokens import LATEST_TOKENIZER

THREE_WAY_SETS = ("sst", "dynasent", "goemotions")


@dataclass(frozen=True)
class PeoplesLabels:
    """Each part holds rows by the name of their dataset."""

    train: dict[str, list[Labelled]]
    dev: dict[str, list[Labelled]]
    test: dict[str, list[Labelled]]
    held_out: HeldOut  # dev and test, which neither teacher nor student may learn from

    def pooled(self) -> Dataset:
        """Only sets that have all three classes are scored."""
        dev, test = (
            [row for name in THREE_WAY_SETS for row in part[name]] for part in (self.dev, self.test)
        )
        return Dataset(THREE_WAY_SENTIMENT, list(chain(*self.train.values())), dev, test)


@cache
def peoples_labels(data_dir: Path | None = None) -> PeoplesLabels:
    sets = {
        "dynasent": everyday.dynasent(data_dir),
        "goemotions": everyday.goemotions(data_dir),
        "sst": everyday.sst3(data_dir),
    }
    train = {name: dataset.train for name, dataset in sets.items()}
    dev = {name: dataset.dev for name, dataset in sets.items()}
    test = {name: dataset.test for name, dataset in sets.items()}
    train["cebab"] = everyday.cebab("train_inclusive", data_dir)
    dev["cebab"] = everyday.cebab("dev", data_dir)
    test["phones"] = everyday.phone_sentences(data_dir)
    held_out = HeldOut(row.text for rows in (*dev.values(), *test.values()) for row in rows)
    train = {
        name: [row for row in rows if LATEST_TOKENIZER.split(row.text) not in held_out]
        for name, rows in train.items()
    }
    return PeoplesLabels(train, dev, test, held_out)
