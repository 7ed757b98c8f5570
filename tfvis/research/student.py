"""Trains a network on the teacher's answers, the rules' text and people's labels.

It is the project's usual run with another step, which takes millions of short texts as tensors.
"""

from dataclasses import dataclass
from functools import partial
from itertools import chain
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from tqdm import trange

from tfvis.model import Model
from tfvis.research import datasets
from tfvis.research.datasets import DataSettings, letters
from tfvis.research.rules import Rules
from tfvis.research.teacher import read_answers
from tfvis.research.texts import as_typed
from tfvis.text.tokens import TOKENIZERS
from tfvis.text.vocabulary import PADDING, Vocabulary
from tfvis.training import Examples, Recipe, Run, Updater
from tfvis.training.focus import focus_losses

LONGEST = 56  # tokens; a longer text is left out
_MOST_RULES, _CHUNK = 4_000_000, 50_000
_CERTAIN = ((-6.0, 0.0), (0.0, 3.5), (6.0, 0.0))  # a person's label, as (side, neutral)


@dataclass(frozen=True)
class Lessons:
    rows: Tensor  # every text's word rows, end to end
    lengths: Tensor
    answers: Tensor  # (texts, 2): side and neutral, in logits
    pools: dict[str, Tensor]  # by the key of DataSettings: the texts that it draws from


def read_lessons(recipe: Recipe, vocabulary: Vocabulary, data_dir: Path | None) -> Lessons:
    """Only as much as the run can draw."""
    data, epochs, answers = (
        DataSettings(**recipe.data),
        recipe.training.epochs,
        read_answers(data_dir),
    )
    people = datasets.everyday_rows("train", data_dir)
    labelled = {
        "repeats": list(chain(*people.values())) if data.dataset == "everyday" else people["SST"],
        "phrases": datasets.three_way(datasets.sst_phrases(data_dir)),
    }
    columns, held_out, tables = ["text", "side", "neutral"], datasets.held_out(data_dir), {}
    for key, found in labelled.items():
        kept = [(as_typed(t), *_CERTAIN[n]) for t, n in found if letters(t) not in held_out]
        tables[key] = pd.DataFrame(kept, columns=columns)
    for key, is_real in (("teacher_sentences", True), ("teacher_edits", False)):
        own = answers[(answers["edit"] == "real") == is_real]
        tables[key] = own.sample(min(getattr(data, key) * epochs, len(own)), random_state=0)
    with Pool() as workers:
        if count := min(data.rules * epochs, _MOST_RULES):
            jobs = enumerate(min(_CHUNK, count - done) for done in range(0, count, _CHUNK))
            tables["rules"] = pd.concat(workers.starmap(Rules(answers).write, jobs))
        table = pd.concat(tables)
        chunks = (table["text"].iloc[at : at + _CHUNK] for at in range(0, len(table), _CHUNK))
        parts = workers.map(partial(_encoded, recipe.tokenizer, vocabulary), map(list, chunks))
    rows, lengths = (torch.from_numpy(np.concatenate(each)) for each in zip(*parts, strict=True))
    texts = torch.arange(len(table)).split([len(each) for each in tables.values()])
    fits = (lengths > 0) & (lengths <= LONGEST)
    pools = {key: own[fits[own]] for key, own in zip(tables, texts, strict=True)}
    return Lessons(rows, lengths, torch.tensor(table[columns[1:]].to_numpy("f")), pools)


def _encoded(tokenizer: int, vocabulary: Vocabulary, texts: list[str]) -> tuple[Any, Any]:
    rows = [vocabulary.encode(TOKENIZERS[tokenizer].split(text)) for text in texts]
    return np.fromiter(chain(*rows), np.int32), np.fromiter(map(len, rows), np.int64)


def teach(
    model: Model, recipe: Recipe, lessons: Lessons, dev: Examples, device: str, state: Path | None
) -> Model:
    """The last weights stay, since dev holds too little far negation to choose by."""
    run = Student(model, recipe, lessons, dev, device)
    # What a saved state must share with this run.
    texts = Examples([[int(lessons.rows.sum()), *run.counts.values()]], lessons.answers)
    if state:
        run.resume(state, texts)
    for epoch in trange(len(run.curve), recipe.training.epochs, desc="Epochs"):
        run.learn(texts, run.batches(epoch), lambda now: None)
    taught = run.finished(model)
    if model.history:  # It goes on from an earlier run.
        done = model.metrics["chosen_epoch"]
        taught.history["epoch"] += done
        taught.history.update(
            {key: torch.cat([model.history[key], own[1:]]) for key, own in taught.history.items()}
        )
        later = [check | {"epoch": done + check["epoch"]} for check in run.curve]
        taught.metrics.update(chosen_epoch=later[-1]["epoch"], curve=model.metrics["curve"] + later)
    return taught


class Student(Run):
    def __init__(
        self, model: Model, recipe: Recipe, lessons: Lessons, dev: Examples, device: str
    ) -> None:
        network, self.data = model.network.to(device), DataSettings(**recipe.data)
        for name, parameter in network.named_parameters():
            parameter.requires_grad_(name != "pretrained.weight")
        if network.config.neutral:  # With no bias, a text in which nothing fires has no side.
            network.output.bias.requires_grad_(False).zero_()
        shares = torch.full((network.classes,), 1 / network.classes)
        super().__init__(network, recipe.training, shares, dev, keep_best=False)
        self.updater, self.lessons = Updater(network, recipe.training, sparse=False), lessons
        self.counts = {key: getattr(self.data, key) for key in lessons.pools}
        self.counts["repeats"] *= len(lessons.pools["repeats"])
        # A token with no vector, such as a full stop, is read as padding, and so stays blank.
        rows, blank = lessons.rows.to(device), ~network.words.weight.detach().any(1)
        self.rows = rows.masked_fill(blank[rows], PADDING)
        self.lengths, self.answers = lessons.lengths.to(device), lessons.answers.to(device)
        self.starts = self.lengths.cumsum(0) - self.lengths

    def batches(self, epoch: int) -> list[list[int]]:
        """Each holds texts of like length."""
        chance = np.random.default_rng([self.settings.seed, epoch])
        pools = self.lessons.pools.items()
        drawn = [np.resize(chance.permutation(own.numpy()), self.counts[key]) for key, own in pools]
        texts, size = np.concatenate(drawn), self.settings.batch_size
        texts = texts[
            np.argsort(self.lessons.lengths.numpy()[texts] + 6 * chance.random(len(texts)))
        ]
        return [
            texts[at : at + size].tolist() for at in chance.permutation(range(0, len(texts), size))
        ]

    def step(self, examples: Examples, batch: list[int], epoch: float) -> float:
        settings, network = self.settings, self.network
        texts = torch.from_numpy(np.array(batch)).to(self.device)
        lengths, (side, neutral) = self.lengths[texts], self.answers[texts].T
        positions = torch.arange(int(lengths.max()), device=self.device)
        rows = self.rows[(self.starts[texts, None] + positions).clamp(max=len(self.rows) - 1)]
        result = network(rows * (positions < lengths[:, None]), lengths)
        target = torch.stack([-side / 2, neutral, side / 2], 1).softmax(1)
        score = result.logits[:, -1] - result.logits[:, 0]
        loss = binary_cross_entropy_with_logits(score, side.sigmoid(), 1 - target[:, 1])
        if network.config.neutral:
            loss = cross_entropy(result.logits, target) + settings.side_weight * loss
        objective = loss
        if network.config.architecture == "mccnn":
            banks, (low, high) = result.convs["conv1"], network.output.weight
            tail, travel = focus_losses(banks, network.output)
            # Or else one filter blames every "not", and another takes that back before "bad".
            peaks = torch.cat([bank.activation.max(-1).values for bank in banks], -1)
            effects = peaks * (high - low)
            cancelled = effects.abs().sum() - effects.sum(1).abs().sum()
            focus = settings.tail_weight * tail + settings.stay_home_weight * travel
            focus = focus + self.data.cancel_weight * cancelled
            objective = loss + min(1.0, epoch / settings.focus_ramp) * focus / len(batch)
        network.zero_grad()
        torch.autograd.backward(objective)
        self.updater.step(epoch / settings.epochs)
        return float(loss.detach()) * len(batch)
