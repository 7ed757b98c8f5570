"""Many texts through one model. Their reasons are found once, and each view is a query on them."""

import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from tfvis import arguments
from tfvis.corpus.accuracy import Evaluation, evaluate
from tfvis.corpus.baseline import Baseline, cross_validated_baseline
from tfvis.corpus.comparison import Comparison, compare
from tfvis.corpus.given import own_texts
from tfvis.corpus.phrases import repeated_phrase
from tfvis.corpus.scored import Scored, score
from tfvis.errors import TfvisError
from tfvis.explain.naming import named_words
from tfvis.explain.taps import peak_outputs, read_taps
from tfvis.library import Library
from tfvis.model import Model
from tfvis.progress import Progress, in_chunks
from tfvis.tables import OwnTexts, label_mapping

T = TypeVar("T")
_MIDDLE = (1 / 3, 2 / 3)  # of a filter's highest activation
_TEXTS_FOR_A_PHRASE = 200


def explore(
    model: Model,
    texts: Iterable[str],
    labels: Iterable[object] | None = None,
    *,
    progress: Progress | None = None,
) -> "Exploration":
    """Explains every text. Labels are paired with the model's, as a file's are."""
    if not isinstance(model, Model):
        raise TfvisError(f"The model is {type(model).__name__}. Open one with tfvis.load.")
    own, index = own_texts(texts, labels)
    return replace(Exploration.of(model, own, progress=progress), index=index)


@dataclass(frozen=True, eq=False, repr=False)
class Exploration:
    """Made by `explore`. A table that lists texts is indexed as the texts were."""

    scored: Scored
    mapping: Mapping[str, str]  # the model's label for each of the file's that counts
    # `Model.reasons`, with `pattern` in lower case beside `typed`. Its rows count from 0.
    reasons: pd.DataFrame
    index: pd.Index
    _kept: dict[object, Any] = field(default_factory=dict)  # results that no label changes

    @classmethod
    def of(
        cls,
        model: Model,
        own: OwnTexts,
        mapping: Mapping[str, str] | None = None,
        progress: Progress | None = None,
    ) -> Self:
        scored = score(model, own, report=part_of(progress, 0, 0.3))
        reasons = model.reasons(own.texts[scored.facts["scored"]], progress=part_of(progress, 0.3))
        if mapping is None:
            mapping = label_mapping.guess_mapping(label_mapping.labels_of(own), model.labels)
        reasons = reasons.assign(pattern=reasons["pattern"].str.lower(), typed=reasons["pattern"])
        return cls(scored, mapping, reasons, own.texts.index)

    def relabelled(self, own: OwnTexts, mapping: Mapping[str, str]) -> Self:
        """The same texts with other labels. Nothing is explained again."""
        answers = self.scored.answers
        answers = answers if own.labels is None else answers.assign(true_label=own.labels)
        return replace(self, scored=replace(self.scored, own=own, answers=answers), mapping=mapping)

    @property
    def model(self) -> Model:
        return self.scored.model

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluate(self.scored, self.mapping)

    def baseline(self) -> Baseline:
        """TF-IDF with logistic regression, cross-validated on the texts that count."""
        rows = self.evaluation.rows
        texts = map(self.model.tokenizer.split, self.scored.own.texts[rows.index])
        return cross_validated_baseline([*texts], rows["truth"])

    def answers(self) -> pd.DataFrame:
        """A row a text: `predict`'s columns, confidence, and the main reason for that answer."""
        answers = self.scored.answers

        def main_reasons() -> pd.Series:
            given = answers["label"].to_numpy()[self.reasons["row"]]
            backing = self.reasons[self.reasons["towards"] == given].drop_duplicates("row")
            return backing.set_index("row")["pattern"].reindex(answers.index, fill_value="")

        main = self._once("main reasons", main_reasons)
        return self.indexed(
            answers.assign(confidence=self.scored.facts["confidence"], main_reason=main)
        )

    def explained(self) -> Scored:
        """What `score` gives with `explain`, from the reasons that are already found."""
        answers = self.scored.answers.copy()
        ranks, place = self.reasons.groupby("row").cumcount(), [*answers].index("note") + 1
        for rank in (3, 2, 1):
            ranked = self.reasons[ranks == rank - 1].set_index("row").reindex(answers.index)
            answers.insert(place, f"effect_{rank}", ranked["effect"])
            answers.insert(place, f"reason_{rank}", ranked["typed"].fillna(""))
        return replace(self.scored, answers=answers)

    def patterns(self) -> pd.DataFrame:
        """label, pattern, effect and texts, the greatest effect first.

        A pattern's effect is the sum of the reasons with its words that speak for the label.
        """

        def summed() -> pd.DataFrame:
            reasons = self.reasons.assign(
                label=self.reasons["towards"], effect=self.reasons["effect"].abs()
            )
            table = reasons.groupby(["label", "pattern"], as_index=False).agg(
                effect=("effect", "sum"), texts=("row", "nunique")
            )
            return table.sort_values("effect", ascending=False, kind="stable", ignore_index=True)

        return self._once("patterns", summed).copy()

    def uses(self, pattern: str | None = None, label: str | None = None) -> pd.DataFrame:
        """The reasons with that pattern that speak for that label, the strongest first.

        Each has its text and that text's answer, and then the columns of `Trace.reasons`.
        """
        return self.indexed(self._uses(pattern, label))

    def whole_phrase(self, pattern: str, label: str | None = None) -> str:
        """What to ignore to be rid of a pattern: the repeated phrase around it, or else itself."""
        uses = self._uses(pattern, label).drop_duplicates("text")
        if uses.empty:
            raise TfvisError(f"No reason has the pattern {pattern!r}.")
        uses = uses.sample(min(len(uses), _TEXTS_FOR_A_PHRASE), random_state=0)
        places = zip(map(self.model.read, uses["text"]), uses["tokens"], strict=True)
        return repeated_phrase(list(places)) or pattern

    def captures(self, twin: Model | None = None) -> pd.DataFrame:
        """The skip captures, grouped by pattern, the strongest first. The columns are `uses`'.

        With a plain twin, which a shipped model finds by itself, `twin_label` is its answer.
        """
        found = self._with_texts(self.reasons[self.reasons["skip"]])
        found = found.iloc[np.argsort(pd.factorize(found["pattern"])[0], kind="stable")]
        if twin := twin or _shipped_twin(self.model):
            found = found.assign(twin_label=twin.predict(found["text"])["label"].to_numpy())
        return self.indexed(found)

    def shuffled_captures(self, seed: int = 0, *, progress: Progress | None = None) -> int:
        """How many skip captures there are once each text's words are shuffled."""

        def count() -> int:
            chance = random.Random(seed)
            split = map(str.split, self._usable_texts())
            texts = [" ".join(chance.sample(words, len(words))) for words in split]
            chunks = in_chunks(len(texts), progress)
            return sum(int(self.model.reasons(texts[chunk])["skip"].sum()) for chunk in chunks)

        return self._once(("shuffled", seed), count)

    def filter_sentences(
        self, layer: str, filter: int, count: int = 10, seed: int = 0
    ) -> pd.DataFrame:
        """The texts on which a filter fires most, then a sample from the middle third of its range.

        The columns are part ("top" or "middle"), activation, text, label, pattern and tokens.
        """
        arguments.checked_filters(self.model, [(layer, filter)])
        peaks = self._once(
            layer, lambda: self.model.activations(self._usable_texts().drop_duplicates(), layer)
        )[filter]
        ranked = peaks[peaks > 0].sort_values(ascending=False, kind="stable")
        top, rest = ranked.iloc[:count], ranked.iloc[count:]
        middle = rest[(rest / peaks.max()).between(*_MIDDLE)]
        middle = middle.sample(min(count, len(middle)), random_state=seed)
        chosen = pd.concat([top, middle.sort_values(ascending=False)]).to_frame("activation")
        chosen.insert(0, "part", ["top"] * len(top) + ["middle"] * len(middle))
        table = chosen.join(self.scored.answers[["text", "label"]])
        words = _words_read(self.model, table["text"].tolist(), layer, filter)
        return self.indexed(table.join(words.set_axis(table.index)))

    def compare(self, other: "Model | Exploration | None" = None) -> Comparison:
        """Where a second model answers otherwise. By default it is a shipped model's plain twin."""
        other = other or _shipped_twin(self.model)
        if isinstance(other, Model):
            other = Exploration.of(other, self.scored.own)
        if not isinstance(other, Exploration):
            raise TfvisError(f"Give the model to compare {self.model.name} with, from tfvis.load.")
        return compare(self, other)

    def indexed(self, table: pd.DataFrame) -> pd.DataFrame:
        """From rows that count from 0, to the texts' own index."""
        return table.set_axis(self.index.take(table.index.to_numpy(int)))

    def _uses(self, pattern: str | None, label: str | None) -> pd.DataFrame:
        reasons = self.reasons
        if pattern is not None:
            reasons = reasons[reasons["pattern"] == pattern.lower()]
        if label is not None:
            reasons = reasons[reasons["towards"] == label]
        return self._with_texts(reasons)

    def _with_texts(self, reasons: pd.DataFrame) -> pd.DataFrame:
        reasons = reasons.sort_values("effect", key=abs, ascending=False, kind="stable")
        texts = self.scored.answers[["text", "label"]].take(reasons["row"].to_numpy())
        own = reasons.drop(columns=["row", "typed"]).set_axis(texts.index)
        return pd.concat([texts, own], axis=1)

    def _usable_texts(self) -> pd.Series:
        return self.scored.own.texts[self.scored.facts["scored"]]

    def _once(self, key: object, compute: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = compute()
        result: T = self._kept[key]
        return result

    def __repr__(self) -> str:
        return f"<Exploration of {len(self.index):,} texts through {self.model.name}>"


def part_of(progress: Progress | None, start: float, end: float = 1.0) -> Progress | None:
    """For a step that takes the whole work from one share to another."""
    return (lambda done: progress(start + done * (end - start))) if progress else None


def _words_read(model: Model, texts: list[str], layer: str, filter: int) -> pd.DataFrame:
    """pattern and tokens: what the filter scored at its peak in each text."""
    found = {}
    for record in model.records(texts):
        outputs = peak_outputs(record.convs[layer])[:, filter]
        each = np.arange(len(outputs))
        taps = read_taps(record, layer, each, np.full_like(each, filter), outputs)
        for row, typed, tokens in zip(
            record.rows, record.texts, named_words(record, taps), strict=True
        ):
            found[row] = (typed.spell(tokens), tokens)
    return pd.DataFrame([found[row] for row in range(len(texts))], columns=["pattern", "tokens"])


def _shipped_twin(model: Model) -> Model | None:
    library = Library([])
    name = library.twin_of(model)
    return library.open(name) if name else None
