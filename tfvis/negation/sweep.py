"""The negation sweep: "X is (not) [gap] ADJECTIVE", on wording that training never generated."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from tfvis.explain.captures import capturing_filters
from tfvis.explain.taps import nearest_tokens, peak_taps
from tfvis.model import Model
from tfvis.negation.wording import CONSTRUCTIONS, REPORTED, Wording
from tfvis.nn.sampling import Offsets
from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT

GAPS = (0, 1, 2, 3, 4, 6)
CAPTURE_GAPS = (2, 3, 4)
_KNOWS_SENTIMENT = 0.8


def clause(subject: str, filler: str, adjective: str, negated: bool) -> str:
    verb = "is not" if negated else "is"
    return " ".join(f"{subject} {verb} {filler} {adjective}".split())


def sweep_sentences(wording: Wording = REPORTED) -> pd.DataFrame:
    """Balanced over negated or not and good or bad, so that chance is 50%."""
    rows = []
    for gap in GAPS:
        for turn, filler in enumerate(wording.fillers_to_try(gap)):
            for good, adjectives in enumerate((wording.bad, wording.good)):
                for index, adjective in enumerate(adjectives):
                    subject = wording.subject(turn + index)
                    for negated in (False, True):
                        text = f"{clause(subject, filler, adjective, negated)} ."
                        rows.append((text, gap, negated, bool(good), good != negated))
    return pd.DataFrame(rows, columns=["text", "gap", "negated", "good", "positive"])


def construction_sentences(wording: Wording = REPORTED) -> pd.DataFrame:
    rows = [
        (kind, form.format(subject=subject, **_words(wording, turn, good)), good != reverses)
        for kind, form, reverses in CONSTRUCTIONS
        for subject in wording.subjects
        for turn in range(len(wording.good))
        for good in (False, True)
    ]
    return pd.DataFrame(rows, columns=["kind", "text", "positive"]).drop_duplicates(
        ignore_index=True
    )


def _words(wording: Wording, turn: int, good: bool) -> dict[str, str]:
    adjectives, nouns, emoji = (wording.bad, wording.good), wording.nouns[good], wording.emoji[good]
    comparatives = wording.comparatives[good]
    return {
        "adjective": adjectives[good][turn],
        "other": adjectives[not good][turn],
        "noun": nouns[turn % len(nouns)],
        "emoji": emoji[turn % len(emoji)],
        "comparative": comparatives[turn % len(comparatives)],
        "praise": wording.praise,
        "enough": " enough" if good else "",
    }


def far_denial_sentences(wording: Wording = REPORTED) -> pd.DataFrame:
    """Claims denied 10 to 14 tokens before their adjective, and the same claims affirmed."""
    rows = []
    for claim, negated, good in product(wording.far_claims, (False, True), (False, True)):
        for turn, adjective in enumerate(wording.good if good else wording.bad):
            start = claim.format(negator="n't" if negated else "", subject=wording.subject(turn))
            rows.append((f"{start} {adjective}.", negated, good, good != negated))
    return pd.DataFrame(rows, columns=["text", "negated", "good", "positive"])


def positive_class(model: Model) -> int | None:
    """Which label means "good", if this is a sentiment model. Two labels may have any names."""
    if set(model.labels) in (set(SENTIMENT), set(THREE_WAY_SENTIMENT)):
        return model.labels.index("positive")
    if len(model.labels) != 2:
        return None
    plain = sweep_sentences().query("gap == 0 and not negated")
    agreement = is_right(model, plain, positive=1).mean()
    return int(agreement > 0.5) if max(agreement, 1 - agreement) >= _KNOWS_SENTIMENT else None


def negative_class(model: Model, positive: int) -> int:
    return 1 - positive if len(model.labels) == 2 else model.labels.index("negative")


def is_right(
    model: Model, sentences: pd.DataFrame, positive: int, offsets: Offsets = "all"
) -> pd.Series:
    """Each sentence has a side, so a model with a neutral answer is judged by its stronger end."""
    chances = model.chances(map(model.tokenizer.split, sentences["text"]), offsets)
    leans_positive = chances[:, positive] > chances[:, negative_class(model, positive)]
    return sentences["positive"] == leans_positive


def is_captured(model: Model, negated: pd.DataFrame) -> pd.Series:
    """Whether some conv1 filter reaches from "not" to the adjective, by where its taps land."""
    tokens = [model.tokenizer.split(text) for text in negated["text"]]
    first = np.array([text.index("not") for text in tokens])
    second = first + negated["gap"].to_numpy() + 1
    captured = np.zeros(len(tokens), bool)
    for record in model.records(negated["text"].tolist()):
        rows = record.rows
        taps = peak_taps(record, record.first_layer)
        captured[rows] = capturing_filters(record, taps, first[rows], second[rows]).any(1)
    return pd.Series(captured, negated.index)


def run_sweep(model: Model, positive: int, wording: Wording = REPORTED) -> pd.DataFrame:
    """The sentences with `right`, `right_without_dynamic` and, for some, `captured`."""
    sentences = sweep_sentences(wording)
    reaching = sentences[sentences["negated"] & sentences["gap"].isin(CAPTURE_GAPS)]
    return sentences.assign(
        right=is_right(model, sentences, positive),
        right_without_dynamic=is_right(model, sentences, positive, "static"),
        captured=is_captured(model, reaching).astype("boolean"),
    )


def crowded_share(model: Model, texts: Sequence[str]) -> float:
    """The share of texts in which conv1's most active filter has two taps on one word."""
    crowded = 0
    for record in model.records(texts):
        count = len(record.rows)
        taps = peak_taps(record, record.first_layer)
        most_active = taps.activation.reshape(count, -1).argmax(1)
        by_filter = nearest_tokens(record, taps).reshape(count, -1, taps.base.shape[1])
        words = np.sort(by_filter[np.arange(count), most_active])
        crowded += int(((np.diff(words) == 0) & (words[:, 1:] >= 0)).any(1).sum())
    return crowded / len(texts)
