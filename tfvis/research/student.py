"""Trains a network on the teacher's answers, the rules' text and people's labels.

It is the project's usual run with another step, which takes millions of short texts as tensors.
"""

from collections.abc import Callable, Sequence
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
from tfvis.networks.architectures import MCCNN
from tfvis.research import datasets
from tfvis.research.all_taps import AllTaps
from tfvis.research.datasets import DataSettings, letters
from tfvis.research.rules import Rules
from tfvis.research.teacher import read_answers
from tfvis.research.texts import as_typed
from tfvis.text.tokens import TOKENIZERS
from tfvis.text.vocabulary import PADDING, Vocabulary
from tfvis.training import STATE_FILE, Examples, Recipe, Run, Updater
from tfvis.training.focus import focus_losses

LONGEST = 56  # tokens; a longer text is left out
_MOST_RULES, _CHUNK = 4_000_000, 50_000
_CERTAIN = ((-6.0, 0.0), (0.0, 3.5), (6.0, 0.0))  # a person's label, as (side, neutral)
Step = Callable[..., Sequence[Tensor]]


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
    model: Model, recipe: Recipe, lessons: Lessons, dev: Examples, device: str, folder: Path | None
) -> Model:
    """The last weights stay, since dev holds too little far negation to choose by."""
    run = Student(model, recipe, lessons, dev, device)
    # What a saved state must share with this run.
    texts = Examples([[int(lessons.rows.sum()), *run.counts.values()]], lessons.answers)
    if folder:
        run.resume(folder / STATE_FILE, texts)
    for epoch in trange(len(run.curve), recipe.training.epochs, desc="Epochs"):
        run.learn(texts, run.batches(epoch), lambda now: None)
    return run.finished(model)


class Student(Run):
    def __init__(
        self, model: Model, recipe: Recipe, lessons: Lessons, dev: Examples, device: str
    ) -> None:
        network, config = model.network.to(device), recipe.network
        # With no bias, a text in which nothing fires has no side, and reasons need no baseline.
        network.output.bias.requires_grad_(False).zero_()
        shares = torch.full((network.classes,), 1 / network.classes)
        super().__init__(network, recipe.training, shares, dev, keep_best=False)
        self.updater, self.lessons = Updater(network, recipe.training, sparse=False), lessons
        self.counts = {key: getattr(DataSettings(**recipe.data), key) for key in lessons.pools}
        self.counts["repeats"] *= len(lessons.pools["repeats"])
        self.learned = [
            each for each in network.parameters() if each.requires_grad and each.numel()
        ]
        # A token with no vector, such as a full stop, is read as padding, and so stays blank.
        rows, blank = lessons.rows.to(device), ~network.words.weight.detach().any(1)
        self.rows = rows.masked_fill(blank[rows], PADDING)
        self.lengths, self.answers = lessons.lengths.to(device), lessons.answers.to(device)
        self.starts = self.lengths.cumsum(0) - self.lengths
        self.forward: Step = self._as_written
        self.gradients: Step = self._gradients
        all_point = config.predictor == "pointer" and config.transformable == config.filters
        if isinstance(network, MCCNN) and all_point:
            self.forward = AllTaps(network)
            self.gradients = _graphed(self._gradients) if rows.is_cuda else self._gradients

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
        texts = np.array(batch)
        longest = -(-self.lessons.lengths.numpy()[texts].max() // 4) * 4  # so that few shapes occur
        loss, *gradients = self.gradients(
            torch.from_numpy(texts).to(self.device),
            torch.arange(longest, device=self.device),
            torch.full((), min(1.0, epoch / self.settings.focus_ramp), device=self.device),
        )
        for parameter, gradient in zip(self.learned, gradients, strict=True):
            parameter.grad = gradient.contiguous()
        self.updater.step(epoch / self.settings.epochs)
        return float(loss) * len(batch)

    def _gradients(self, texts: Tensor, positions: Tensor, focus: Tensor) -> Sequence[Tensor]:
        """The loss, then each parameter's gradient."""
        settings, lengths, (side, neutral) = (
            self.settings,
            self.lengths[texts],
            self.answers[texts].T,
        )
        rows = self.rows[(self.starts[texts, None] + positions).clamp(max=len(self.rows) - 1)]
        logits, tail, travel = self.forward(rows * (positions < lengths[:, None]), lengths)
        target = torch.stack([-side / 2, neutral, side / 2], 1).softmax(1)
        score = logits[:, -1] - logits[:, 0]
        loss = binary_cross_entropy_with_logits(score, side.sigmoid(), 1 - target[:, 1])
        if self.network.config.neutral:
            loss = cross_entropy(logits, target) + settings.side_weight * loss
        penalty = (settings.tail_weight * tail + settings.stay_home_weight * travel) / len(texts)
        return loss.detach(), *torch.autograd.grad(loss + focus * penalty, self.learned)

    def _as_written(self, rows: Tensor, lengths: Tensor) -> Sequence[Tensor]:
        result = self.network(rows, lengths)
        if isinstance(self.network, MCCNN):
            return result.logits, *focus_losses(result.convs["conv1"], self.network.output)
        return result.logits, torch.zeros(()), torch.zeros(())


def _graphed(function: Step) -> Step:
    """Replays a CUDA graph for each shape of input. A small network is bound by its launches."""
    graphs = {}

    def replay(*inputs: Tensor) -> Sequence[Tensor]:
        shapes = tuple(each.shape for each in inputs)
        if shapes not in graphs:
            fixed, graph = [each.clone() for each in inputs], torch.cuda.CUDAGraph()
            function(*fixed)  # libraries set themselves up on a first call, which no graph can hold
            with torch.cuda.graph(graph):
                graphs[shapes] = graph, fixed, function(*fixed)
        graph, fixed, outputs = graphs[shapes]
        for place, value in zip(fixed, inputs, strict=True):
            place.copy_(value)
        graph.replay()
        return outputs

    return replay
