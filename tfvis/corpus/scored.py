"""A user's table through a model."""

from dataclasses import dataclass
from functools import cached_property, partial

import pandas as pd

from tfvis.model import Model, text_hash
from tfvis.nn.sampling import Offsets
from tfvis.progress import Progress, in_chunks
from tfvis.tables.own import OwnTexts, joined, tokens_or_problem
from tfvis.tables.writing import table_bytes, whole_table
from tfvis.text.negators import NEGATORS
from tfvis.text.tokens import is_word

POOR_FIT = 0.15  # the share of unknown words above which a model is likely to be out of its depth


@dataclass(frozen=True)
class Scored:
    own: OwnTexts
    answers: pd.DataFrame  # `predict`'s columns, any reasons, true_label and problem
    facts: pd.DataFrame  # scored, confidence, words, unknown, negation
    model: Model
    offsets: Offsets

    @cached_property
    def table(self) -> pd.DataFrame:
        """The answers, then the file's other columns."""
        return self.identified(self._note_last(self.answers))

    @cached_property
    def keys(self) -> pd.DataFrame:
        """Hashes of each scored row's text: as `typed`, and as `read`, which its copies share."""
        model, texts = self.model, self.own.texts[self.facts["scored"]]
        # A training row is still one when it is read through other columns.
        trained_on = tuple(model.recipe.get("data", {}).get("text_columns", ()))
        if trained_on not in ((), self.own.chosen.text) and {*trained_on} <= {*self.own.table.rows}:
            others = joined(self.own.table, trained_on)[texts.index]
            usable = others.map(lambda text: not tokens_or_problem(text, "", model.tokenizer)[1])
            texts = others.where(
                others.where(usable, "").map(model.row_hash).isin(model.seen), texts
            )
        hashes = {"typed": model.row_hash, "read": partial(reading, model)}
        return pd.DataFrame({name: texts.map(hash_of) for name, hash_of in hashes.items()})

    def spelled(self, label: str) -> str:
        """A label as people wrote it, in the model's training file or else in this one."""
        spellings = self.model.spellings if label in self.model.labels else self.own.spellings
        return spellings.get(label, label)

    @property
    def unknown_share(self) -> float:
        return float(self.facts["unknown"].sum() / max(1, self.facts["words"].sum()))

    def identified(self, frame: pd.DataFrame) -> pd.DataFrame:
        """`frame`, indexed by row, with labels spelled out, then the file's other columns."""
        text, label = self.own.chosen.text, self.own.chosen.label
        others = self.own.table.rows.drop(
            columns=[label] if label and "true_label" in frame else []
        )
        if len(text) == 1:
            others = others.drop(columns=text[0])
        names: list[str] = []
        for name in others.columns:
            free = name
            while free in frame or free in names or (free != name and free in others):
                free = f"file_{free}"
            names.append(free)
        return pd.concat(
            [self._spelled_out(frame), others.set_axis(names, axis=1).loc[frame.index]], axis=1
        )

    def to_bytes(self, kind: str) -> bytes:
        """The predictions as a file of that format."""
        return self.to_xlsx() if kind == "xlsx" else table_bytes(self.table, kind)

    def to_xlsx(self) -> bytes:
        """The user's table exactly as it came, then the answers."""
        ours = self.answers.drop(columns=["text", "true_label"], errors="ignore")
        return whole_table(self.own.table, self._spelled_out(self._note_last(ours)))

    @staticmethod
    def _note_last(frame: pd.DataFrame) -> pd.DataFrame:
        """Few files need a note, and a script may count on the other columns' places."""
        others = frame.drop(columns="note")
        return others.assign(note=frame["note"]) if frame["note"].ne("").any() else others

    def _spelled_out(self, frame: pd.DataFrame) -> pd.DataFrame:
        columns = [name for name in ("label", "true_label") if name in frame]
        return frame.assign(**{name: frame[name].map(self.spelled) for name in columns})


def score(
    model: Model,
    own: OwnTexts,
    offsets: Offsets = "all",
    report: Progress | None = None,
    explain: bool = False,
) -> Scored:
    """Every row keeps its place. One that cannot be scored has no label, and says why."""
    texts, given_problems = own.texts.tolist(), own.problems.tolist()
    read = partial(tokens_or_problem, tokenizer=model.tokenizer)
    parts, facts = [], []
    for rows in in_chunks(len(texts), report):
        tokens, problems = zip(*map(read, texts[rows], given_problems[rows]), strict=True)
        usable = [text if words else "" for text, words in zip(texts[rows], tokens, strict=True)]
        part = model.explain(usable, offsets=offsets) if explain else model.predict(usable, offsets)
        parts.append(part.assign(problem=problems))
        facts += [_facts(model, words) for words in tokens]
    answers = pd.concat(parts, ignore_index=True).assign(text=own.texts)
    if own.labels is not None:
        answers.insert(len(answers.columns) - 1, "true_label", own.labels)
    known = pd.DataFrame(facts, columns=["words", "unknown", "negation"]).assign(
        scored=answers["problem"] == "",
        confidence=answers[[f"p_{label}" for label in model.labels]].max(axis=1),
    )
    return Scored(own, answers, known, model, offsets)


def reading(model: Model, text: str) -> int:
    """A hash that copies share: texts that the model reads alike, once it has taken out the
    phrases that it ignores, corrected the spelling, and met the words that it does not know.
    """
    words = model.vocabulary.words
    return text_hash([words[row] for row in model.vocabulary.encode(model.tokenizer.split(text))])


def _facts(model: Model, tokens: list[str]) -> tuple[int, int, bool]:
    words = [token for token in tokens if token.isalnum() or is_word(token)]
    unknown = sum(word not in model.vocabulary for word in words)
    return len(words), unknown, not NEGATORS.isdisjoint(words)
