"""Builds the atlas: what each filter does on training text.

Its effects and its skip captures are those of the reasons, so the atlas and a sentence agree.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.explain.naming import words_by_tap
from tfvis.explain.taps import NO_WORD, peak_outputs, read_taps
from tfvis.model import Model
from tfvis.networks.atlas_file import (
    ATLAS_VERSION,
    STRONG_EFFECT,
    Atlas,
    AtlasEntry,
    Capture,
    Pattern,
)
from tfvis.text import private
from tfvis.text.typed import TypedText, nameable_tokens

PLACEHOLDER = "_"  # for a skipped word
_MAX_TEXTS, _MAX_TOKENS = 5_000, 100_000
_KEPT, _TRIED = 6, 18  # of a filter's patterns, or a tap's words
_KEPT_SHARE = 1 / 3  # of its activation, which a pattern must keep without its sentence
_CAPTURES, _CAPTURES_A_WORD, _CAPTURES_TRIED = 36, 2, 300
_LITTLE_WORDS = set("all any as at be but for from in it its my of so that the to very".split())
_FILLERS = (" really ", " quite so ", ", I think, ")


def build_atlas(model: Model, texts: Sequence[str], public: bool = False) -> Atlas:
    """`public` says that the texts are a public dataset's, so that a page may quote the atlas."""
    sample, total = [], 0
    for text in random.Random(0).sample(list(texts), min(len(texts), _MAX_TEXTS)):
        if total < _MAX_TOKENS and (typed := _quotable(model, text, public)).located:
            sample.append(typed)
            total += len(typed.located)
    if not sample:
        raise TfvisError("There is no text to build an atlas from.")
    skips = _tally(model.reasons(each.text for each in sample).query("skip"), sample)
    entries = [
        entry
        for layer in model.network.convs
        for entry in _entries(model, layer, sample, set(skips["pattern"]))
    ]
    captures = list(_captures(model, skips, sample))
    return Atlas(
        version=ATLAS_VERSION, texts=len(sample), public=public, filters=entries, captures=captures
    )


def _quotable(model: Model, text: str, public: bool) -> TypedText:
    """The tokens that the model reads, less addresses and, in a user's text, any with a digit."""
    text = text.replace(" n't", "n't")  # as SST splits it
    hidden = {place for span in private.private_spans(text) for place in range(*span)}
    kept, end = "", 0
    for token in model.read(text).located:
        has_digit = not public and any(map(str.isdigit, token.form))
        is_private = has_digit or not hidden.isdisjoint(range(token.start, token.end))
        word = f" {private.PLACEHOLDER} " if is_private else text[token.start : token.end]
        kept, end = kept + " " * (token.start > end) + word, token.end
    return model.read(kept)


def _entries(
    model: Model, layer: str, sample: list[TypedText], skips: set[str]
) -> Iterator[AtlasEntry]:
    fired, moves, words = _at_peaks(model, layer, sample)
    firings = model.firings([text.text for text in sample], layer)
    patterns = _patterns(model, layer, _tally(firings, sample, "filter"), sample, skips)
    by_text = firings.groupby(["filter", "row"])["effect"].sum().abs()
    strong, sizes = (
        (by_text >= STRONG_EFFECT).groupby("filter").sum(),
        by_text.groupby("filter").sum(),
    )
    by_class = firings["effect"].abs().groupby([firings["filter"], firings["towards"]]).sum()
    for index, count in enumerate(fired):
        towards = by_class[index] if index in sizes else None
        yield AtlasEntry(
            layer=layer,
            filter=index,
            fires=round(count / len(sample), 5),
            strong=round(strong.get(index, 0) / len(sample), 5),
            effect=round(sizes.get(index, 0) / len(sample), 4),
            favours=None if towards is None else towards.idxmax(),
            favoured_share=None if towards is None else round(towards.max() / towards.sum(), 3),
            offsets={tap: dict(sorted(seen.items())) for tap, seen in moves[index].items() if seen},
            words={tap: _best(seen) for tap, seen in sorted(words[index].items())},
            typical=patterns[index],
        )


def _at_peaks(
    model: Model, layer: str, sample: list[TypedText]
) -> tuple[np.ndarray, list[dict[int, Counter[float]]], list[dict[int, dict[str, float]]]]:
    """By filter: the texts that it fired in; each tap's offsets; each tap's scores for words."""
    fired = np.zeros(model.network.convs[layer].filters)
    moves: list[dict[int, Counter[float]]] = [defaultdict(Counter) for _ in fired]
    words: list[dict[int, dict[str, float]]] = [defaultdict(dict) for _ in fired]
    for record in model.records(text.text for text in sample):
        conv = record.convs[layer]
        fires = conv.activation.max(1) > 0
        fired += fires.sum(0)
        # A silent filter still has words: those at which it came closest to firing.
        texts, filters = np.nonzero(fires | ~fires.any(0))
        outputs = peak_outputs(conv)[texts, filters]
        peaks = read_taps(record, layer, texts, filters, outputs, past_relu=False)
        for index, tap in np.argwhere(conv.kind == "dynamic").tolist():
            offsets = peaks.offset[(filters == index) & (peaks.activation > 0), tap]
            moves[index][tap].update(((2 * offsets).round() / 2 + 0.0).tolist())
        tokens, scores = words_by_tap(record, peaks)
        peak, taps = np.nonzero(tokens != NO_WORD)
        columns = (texts[peak], filters[peak], taps, tokens[peak, taps], scores[peak, taps])
        for text, index, tap, token, score in zip(*(c.tolist() for c in columns), strict=True):
            best, word = words[index][tap], record.texts[text].read_as[token]
            if score > best.get(word, 0) and private.PLACEHOLDER not in word:
                best[word] = round(score, 2)
    return fired, moves, words


def _best(scores: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(scores.items(), key=lambda item: -item[1])[:_KEPT]


def _tally(found: pd.DataFrame, sample: list[TypedText], *by: str) -> pd.DataFrame:
    """Of firings or reasons, a row for each pattern and class, with its strongest occurrence.

    An atlas never quotes a whole text, or what stands for an address or a long number.
    """
    words = np.array([nameable_tokens([text]).sum() - len(text.verbs) for text in sample])
    named = found["tokens"].map(len)
    is_private = found["pattern"].str.contains(private.PLACEHOLDER)
    quoted = found[(named > 0) & (named < words[found["row"]]) & ~is_private]
    quoted = quoted.assign(pattern=quoted["pattern"].str.lower(), effect=quoted["effect"].abs())
    groups = quoted.sort_values("effect", ascending=False).groupby([*by, "pattern", "towards"])
    tally = groups.first().assign(effect=groups["effect"].sum(), texts=groups["row"].nunique())
    return tally.reset_index().sort_values("effect", ascending=False, kind="stable")


def _patterns(
    model: Model, layer: str, tally: pd.DataFrame, sample: list[TypedText], skips: set[str]
) -> dict[int, list[Pattern]]:
    """Each filter's patterns of greatest summed effect, of those that fire it on their own.

    A skip capture that recurs takes every third place, since single words would crowd it out.
    """
    recurs = tally["pattern"].isin(skips) & (tally["texts"] > 1)
    rank = tally.groupby(["filter", recurs]).cumcount()
    places = rank.mask(recurs, 2 * rank + 1).to_numpy()
    tried = tally.iloc[np.lexsort((recurs.to_numpy(), places))].groupby("filter").head(_TRIED)
    examples = list(map(_example, (sample[row] for row in tried["row"]), tried["tokens"]))
    peaks = model.activations(examples, layer).to_numpy()
    fires = peaks[np.arange(len(tried)), tried["filter"]] >= _KEPT_SHARE * tried["activation"]
    kept = tried.assign(example=examples)[fires].drop_duplicates(["filter", "pattern"])
    patterns = defaultdict(list)
    for row in kept.groupby("filter").head(_KEPT).to_dict("records"):
        patterns[row["filter"]].append(
            Pattern(
                words=row["pattern"],
                example=row["example"],
                activation=round(row["activation"], 2),
                count=row["texts"],
                towards=row["towards"],
                effect=round(row["effect"], 2),
                skip=row["pattern"] in skips,
            )
        )
    return patterns


def _example(typed: TypedText, tokens: tuple[int, ...]) -> str:
    """Such as "isn't _ _ good"."""
    gaps = [b - a - 1 for a, b in pairwise(typed.with_verbs(tokens)) if b - a > 1]
    example = typed.spell(tokens).lower()
    for gap in gaps:
        example = example.replace("…", " ".join([PLACEHOLDER] * gap), 1)
    return example


def _captures(model: Model, skips: pd.DataFrame, sample: list[TypedText]) -> Iterator[Capture]:
    """The commonest that are still skip captures in a sentence of our own, a few for each word."""
    used: Counter[str] = Counter()
    ranked = skips.sort_values("texts", ascending=False, kind="stable").drop_duplicates("pattern")
    for row in ranked.head(_CAPTURES_TRIED).to_dict("records"):
        words = row["pattern"].split(" … ")
        if used.total() == 2 * _CAPTURES or max(used[word] for word in words) >= _CAPTURES_A_WORD:
            continue
        for start, text in _own_sentences(sample[row["row"]], *row["tokens"]):
            first, second = (len(model.read(each).tokens) - 1 for each in (start, text))
            if 0 <= first < second and model.trace(text).pair(first, second).skip:
                used.update(words)
                found = {name: row[name] for name in ("pattern", "texts", "towards")}
                yield Capture(text=text, first=first, second=second, **found)
                break


def _own_sentences(typed: TypedText, first: int, second: int) -> Iterator[tuple[str, str]]:
    """Sentences that end in the second word, each after its part that ends in the first."""
    start, end = (typed.spell([token]).lower() for token in (first, second))
    if first and typed.tokens[first - 1] in ("is", "was", "'s") and first - 1 not in typed.verbs:
        start = f"it is {start}"
    between = typed.tokens[first + 1 : second]
    own = [f" {' '.join(between)} "] if _LITTLE_WORDS.issuperset(between) else []  # "fails to"
    return ((start, f"{start}{filler}{end}") for filler in (*own, *_FILLERS))
