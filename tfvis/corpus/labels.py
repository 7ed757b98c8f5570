"""Which labels the rest of a file contradicts."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from tfvis.corpus.baseline import loose_key
from tfvis.corpus.given import given_rows
from tfvis.corpus.judge import FEWEST_TEXTS, judge
from tfvis.corpus.scored import with_other_columns
from tfvis.errors import TfvisError
from tfvis.progress import Progress
from tfvis.tables import Rows

_ALONE = "Hardly any other text has this label, so it may be misspelt, or only rare."


def suspects(
    texts: Iterable[str], labels: Iterable[object], *, progress: Progress | None = None
) -> pd.DataFrame:
    """A row a text, the most doubtful label first: text, label, suggested, doubt, words and note.

    `suggested` is the label that the other rows speak for, and `words` are those that speak most
    for it. `doubt` runs from 0 to 1; it orders the rows, and is no probability. A row with no text
    or no label has no doubt, and comes last. A Series' index is kept.
    """
    labels = list(labels) if isinstance(labels, Iterator) else labels
    rows, index = given_rows(texts, labels)
    found = suspects_in(rows, progress)
    given = pd.Series(labels).reset_index(drop=True)
    names = rows.required_labels()
    as_given = given[names != ""].groupby(names).agg(lambda each: each.value_counts().index[0])
    suggested = found["suggested"].map(as_given).mask(found["suggested"] == found["label"], given)
    return found.assign(label=given, suggested=suggested).set_axis(index[found.index])


def suspects_in(rows: Rows, progress: Progress | None = None) -> pd.DataFrame:
    """`suspects` for a file, indexed by its rows. "" stands for no label."""
    labels, keys = rows.required_labels(), rows.texts.map(loose_key)
    has_text = (keys != "") & (rows.problems == "")
    usable = has_text & (labels != "")
    classes = sorted(set(labels[usable]))
    if len(classes) < 2:
        raise TfvisError("Looking for wrong labels needs texts with at least two different labels.")
    pairs = pd.DataFrame({"key": keys, "label": labels})[has_text]
    copy_of = pairs.groupby(["key", "label"], sort=False).ngroup().to_numpy()
    distinct = pairs.drop_duplicates()
    numbers = pd.Index(classes).get_indexer(pd.Index(distinct["label"]))
    judged = judge(rows.texts[distinct.index], numbers, distinct["key"], progress)
    judged["suggested"] = pd.array(classes, "str").take(judged["suggested"].to_numpy())
    judged = judged.iloc[copy_of].set_axis(pairs.index)
    is_rare = usable & (labels.map(distinct["label"].value_counts()) < FEWEST_TEXTS)
    table = pd.DataFrame({"text": rows.texts, "label": labels}).join(judged)
    table = table.fillna({"suggested": "", "words": ""}).assign(note=np.where(is_rare, _ALONE, ""))
    return table.sort_values("doubt", ascending=False, kind="stable")


def suspects_table(rows: Rows, found: pd.DataFrame) -> pd.DataFrame:
    """For a file: each row's number, its findings, and then all of the user's other columns."""
    spelled = {name: found[name].replace(dict(rows.spellings)) for name in ("label", "suggested")}
    table = found.assign(**spelled)
    table.insert(0, "#", found.index + 1)
    return with_other_columns(table, rows)


def disputed(found: pd.DataFrame) -> pd.DataFrame:
    """The suspects for which another label is suggested."""
    return found[found["doubt"].notna() & (found["suggested"] != found["label"])]
