"""Many texts through one model. Their reasons are found once, and each view is a query on them."""

import random
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from tfvis import arguments
from tfvis.corpus.accuracy import Evaluation, evaluate
from tfvis.corpus.baseline import Baseline, cross_validated_baseline
from tfvis.corpus.comparison import Comparison, compare
from tfvis.corpus.phrases import repeated_phrase
from tfvis.corpus.scored import Scored, given_rows, with_other_columns
from tfvis.errors import TfvisError
from tfvis.explain.naming import named_words
from tfvis.explain.taps import peak_outputs, read_taps
from tfvis.library import Library
from tfvis.model import Model, Progress, in_chunks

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
    rows, index = given_rows(texts, labels)
    return replace(Exploration.of(model, rows, progress), index=index)


class Exploration(Scored):
    """Made by `explore`. A table that lists texts is indexed as the texts were."""

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluate(self)

    def baseline(self) -> Baseline:
        """TF-IDF with logistic regression, cross-validated on the texts that count."""
        counted = self.evaluation.rows
        texts = map(self.model.tokenizer.split, self.rows.texts[counted.index])
        return cross_validated_baseline([*texts], counted["truth"])

    def answers(self) -> pd.DataFrame:
        """A row a text: `predict`'s columns, confidence, and the main reason for that answer."""
        given = self.predictions["label"].to_numpy()[self.reasons["row"]]
        backing = self.reasons[self.reasons["towards"] == given].drop_duplicates("row")
        main = backing.set_index("row")["pattern"].reindex(self.facts.index, fill_value="")
        answers = self._with_labels().filter(regex="^(?!reason_|effect_)")
        return self.indexed(answers.assign(confidence=self.facts["confidence"], main_reason=main))

    def patterns(self) -> pd.DataFrame:
        """label, pattern, effect and texts, the greatest effect first.

        A pattern's effect is the sum of the reasons with its words that speak for the label.
        """

        def summed() -> pd.DataFrame:
            sizes = self.reasons.assign(label=self.reasons.towards, size=self.reasons.effect.abs())
            groups = sizes.groupby(["label", "pattern"], as_index=False)
            table = groups.agg(effect=("size", "sum"), texts=("row", "nunique"))
            return table.sort_values("effect", ascending=False, kind="stable", ignore_index=True)

        return self._once("patterns", summed).copy()

    def uses(self, pattern: str | None = None, label: str | None = None) -> pd.DataFrame:
        """The reasons with that pattern that speak for that label, the strongest first.

        Each has its text and that text's answer, and then the columns of `Trace.reasons`.
        """
        reasons = self.reasons
        if pattern is not None:
            reasons = reasons[reasons["pattern"] == pattern.lower()]
        if label is not None:
            reasons = reasons[reasons["towards"] == label]
        reasons = reasons.sort_values("effect", key=abs, ascending=False, kind="stable")
        texts = self.predictions[["text", "label"]].take(reasons["row"].to_numpy())
        own = reasons.drop(columns="row").set_axis(texts.index)
        return self.indexed(pd.concat([texts, own], axis=1))

    def whole_phrase(self, pattern: str, label: str | None = None) -> str:
        """What to ignore to be rid of a pattern: the repeated phrase around it, or else itself."""
        uses = self.uses(pattern, label).drop_duplicates("text")
        if uses.empty:
            raise TfvisError(f"No reason has the pattern {pattern!r}.")
        uses = uses.sample(min(len(uses), _TEXTS_FOR_A_PHRASE), random_state=0)
        places = zip(map(self.model.read, uses["text"]), uses["tokens"], strict=True)
        return repeated_phrase(list(places)) or pattern

    def captures(self, twin: Model | None = None) -> pd.DataFrame:
        """The skip captures, grouped by pattern, the strongest first. The columns are `uses`'.

        With a plain twin, which a shipped model finds by itself, `twin_label` is its answer.
        """
        found = self.uses().query("skip")
        found = found.iloc[np.argsort(pd.factorize(found["pattern"])[0], kind="stable")]
        if twin := twin or self._shipped_twin():
            return found.assign(twin_label=twin.predict(found["text"])["label"].to_numpy())
        return found

    def shuffled_captures(self, seed: int = 0, *, progress: Progress | None = None) -> int:
        """How many skip captures there are once each text's words are shuffled."""
        chance, split = random.Random(seed), map(str.split, self._usable_texts())
        texts = [" ".join(chance.sample(words, len(words))) for words in split]
        chunks = in_chunks(len(texts), progress)
        return sum(int(self.model.reasons(texts[chunk])["skip"].sum()) for chunk in chunks)

    def filter_sentences(
        self, layer: str, filter: int, count: int = 10, seed: int = 0
    ) -> pd.DataFrame:
        """The texts on which a filter fires most, then a sample from the middle third of its range.

        The columns are part ("top" or "middle"), activation, text, label, pattern and tokens.
        """
        arguments.checked_filters(self.model.network, [(layer, filter)])
        texts = self._usable_texts().drop_duplicates()
        peaks = self._once(layer, lambda: self.model.activations(texts, layer))[filter]
        ranked = peaks[peaks > 0].sort_values(ascending=False, kind="stable")
        top, rest = ranked.iloc[:count], ranked.iloc[count:]
        middle = rest[(rest / peaks.max()).between(*_MIDDLE)]
        middle = middle.sample(min(count, len(middle)), random_state=seed)
        chosen = pd.concat([top, middle.sort_values(ascending=False)]).to_frame("activation")
        chosen.insert(0, "part", ["top"] * len(top) + ["middle"] * len(middle))
        table = chosen.join(self.predictions[["text", "label"]])
        words = _words_read(self.model, table["text"].tolist(), layer, filter)
        return self.indexed(table.join(words.set_axis(table.index)))

    def compare(self, other: "Model | Exploration | None" = None) -> Comparison:
        """Where a second model answers otherwise. By default it is a shipped model's plain twin."""
        other = other or self._shipped_twin()
        if isinstance(other, Model):
            other = Exploration.of(other, self.rows)
        if not isinstance(other, Exploration):
            raise TfvisError(f"Give the model to compare {self.model.name} with, from tfvis.load.")
        if not self.rows.texts.equals(other.rows.texts):
            raise TfvisError("Two models can be compared only on the same texts.")
        return compare(self, other.relabelled(self.rows, other.mapping))  # Our labels count.

    def indexed(self, table: pd.DataFrame) -> pd.DataFrame:
        """From rows that count from 0, to the texts' own index."""
        return table.set_axis(self.index.take(table.index.to_numpy(int)))

    def for_a_file(self, table: pd.DataFrame) -> pd.DataFrame:
        """Rows between their numbers in the user's file and its other columns, such as an ID."""
        numbered = self.spelled_out(table).drop(columns="tokens", errors="ignore")
        numbered.insert(0, "#", table.index + 1)
        if "filters" in table:
            strongest = numbered.pop("filters").str[0]
            numbered["layer"], numbered["filter"] = strongest.str[0], strongest.str[1]
        return with_other_columns(numbered, self.rows)

    def _usable_texts(self) -> pd.Series:
        return self.rows.texts[self.facts["scored"]]

    def _shipped_twin(self) -> Model | None:
        library = Library()
        name = library.twin_of(self.model)
        return library.open(name) if name else None

    def __repr__(self) -> str:
        return f"<Exploration of {len(self.index):,} texts through {self.model.name}>"


def part_of(progress: Progress | None, start: float, end: float = 1.0) -> Progress | None:
    """For a step that takes the whole work from one share to another."""
    return (lambda done: progress(start + done * (end - start))) if progress else None


def _words_read(model: Model, texts: list[str], layer: str, filter: int) -> pd.DataFrame:
    """pattern and tokens: what the filter scored at its peak in each text."""
    found: dict[int, tuple[str, tuple[int, ...]]] = {}
    for record in model.records(texts):
        outputs = peak_outputs(record.convs[layer])[:, filter]
        each = np.arange(len(outputs))
        taps = read_taps(record, layer, each, np.full_like(each, filter), outputs)
        named = zip(record.rows, record.texts, named_words(record, taps), strict=True)
        found |= {row: (typed.spell(tokens), tokens) for row, typed, tokens in named}
    return pd.DataFrame([found[row] for row in range(len(texts))], columns=["pattern", "tokens"])
