"""From a recipe and labelled texts to a trained model, in memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tfvis.model import Model
from tfvis.networks.architectures import Network
from tfvis.networks.checkpoint.read import load_checkpoint
from tfvis.text.labelled import Dataset, Labelled
from tfvis.text.private import learnable_words, private_spans
from tfvis.text.tokens import Tokenizer
from tfvis.text.vectors import WordVectors, read_vectors, standardise
from tfvis.text.vocabulary import Vocabulary
from tfvis.training.examples import Corpus, Example
from tfvis.training.origin import Origin, carried_over, rehearsal
from tfvis.training.recipe import Recipe, VectorSettings
from tfvis.training.state import Check
from tfvis.training.trainer import Trainer
from tfvis.training.words import new_network, randomise_second_table, shipped_vectors

_MAX_NEW_WORDS = 30_000
_REHEARSED = (300, 1_000)  # sentences an epoch: one for each row, within these bounds


@dataclass(frozen=True)
class Start:
    """What every run on one file starts from: a trained model, or else word vectors."""

    texts: Sequence[str]  # all of the file's
    tokenizer: Tokenizer
    vectors: VectorSettings
    origin: Origin | None

    @cached_property
    def model(self) -> Model | None:
        if self.origin is None:
            return None
        return Model.of(load_checkpoint(self.origin.folder, with_atlas=False))

    @cached_property
    def _pretrained(self) -> tuple[WordVectors, list[str]]:
        """The vectors, and those of their words that a model gets whatever the file holds."""
        settings = self.vectors
        if settings.file is None:
            shipped = shipped_vectors()
            return shipped, shipped.words
        wanted = self._counts(self.texts).keys()
        found = read_vectors(Path(settings.file).expanduser(), settings.words, wanted)
        public = [word for word in found.words[: settings.words] if not private_spans(word)]
        return WordVectors(found.words, standardise(found.vectors, settings.width)), public

    def untrained(self, recipe: Recipe, dataset: Dataset) -> tuple[Network, Vocabulary, set[str]]:
        """Also the vocabulary's words that came from a user's file."""
        counts = self._counts(row.text for row in dataset.train)
        if self.origin and self.model:
            kept = self._inherited(self.model)
            new = self._common(counts, set(kept), set())
            vocabulary = Vocabulary(kept + new)
            network = carried_over(self.model, self.origin.pairing, recipe.network, vocabulary)
            return network, vocabulary, {*new, *self.model.own_words.intersection(kept)}
        pretrained, public = self._pretrained
        new = self._common(counts, set(public), set(pretrained.words))
        vocabulary, settings = Vocabulary(public + new), recipe.training
        classes = len(dataset.labels)
        network = new_network(recipe.network, vocabulary, pretrained, classes, settings.seed)
        if self.vectors.second_table == "random":
            randomise_second_table(network)
        for _, conv in network.convs["conv1"].numbered_banks():
            conv.weight.data *= 1 - settings.side_damping
        return network, vocabulary, set(new)

    def rehearsed(self, rows: int, seed: int) -> list[Example]:
        if not (self.origin and self.model):
            return []
        count = max(_REHEARSED[0], min(_REHEARSED[1], rows))
        return rehearsal(self.model, self.origin.pairing, count, seed)

    def _counts(self, texts: Iterable[str]) -> Counter[str]:
        return Counter(word for text in texts for word in learnable_words(text, self.tokenizer))

    def _common(self, counts: Counter[str], known: set[str], with_vector: set[str]) -> list[str]:
        return [
            word
            for word, count in counts.most_common()
            if word not in known and (count >= self.vectors.min_count or word in with_vector)
        ][:_MAX_NEW_WORDS]

    def _inherited(self, model: Model) -> list[str]:
        """An older model may have learned numbers and addresses. Any that show are dropped."""
        private = {word for word in model.own_words if private_spans(word)}
        if model.own_words:
            in_file = {word for text in self.texts for word in self.tokenizer.split(text)}
            with_digits = {word for word in model.own_words if any(map(str.isdigit, word))}
            doubtful = (model.own_words & in_file) | with_digits
            private |= doubtful - self._counts(self.texts).keys()
        return [word for word in model.vocabulary.words if word not in private]


class _WithRehearsal(Corpus[Example]):
    """The rehearsed sentences stay out of `train`, whose classes set the class weights."""

    def __init__(self, train: list[Example], dev: list[Example], rehearsed: list[Example]) -> None:
        super().__init__(train, dev)
        self._all = Corpus(train + rehearsed, dev)

    def epoch(self, seed: int) -> list[Example]:
        return self._all.epoch(seed)


def fit(
    start: Start,
    recipe: Recipe,
    dataset: Dataset,
    device: str,
    work_folder: Path,
    report: Callable[[list[Check]], None] | None,
) -> Model:
    """Learns `dataset.train`. Any dev texts choose the epoch; test texts only draw the curve."""
    network, vocabulary, own_words = start.untrained(recipe, dataset)
    model = Model("", network, start.tokenizer, vocabulary, dataset.labels)
    targets = [tuple(float(a == b) for b in model.labels) for a in model.labels]

    def examples(rows: list[Labelled]) -> list[Example]:
        return [Example(model.tokenizer.split(text), targets[label]) for text, label in rows]

    rehearsed = start.rehearsed(len(dataset.train), recipe.training.seed)
    corpus = _WithRehearsal(
        examples(dataset.train), examples(dataset.dev or dataset.test), rehearsed
    )
    trainer = Trainer(network.to(device), vocabulary, corpus, recipe.training)
    trainer.keeps_best = bool(dataset.dev)
    trainer.title = "Training to measure" if dataset.test else "Training on every row"
    progress = trainer.fit(work_folder, report)
    return replace(
        model, metrics=progress.record, history=progress.paths, own_words=frozenset(own_words)
    )
