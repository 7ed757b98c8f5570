"""The report's numbers."""

from typing import NamedTuple

import pandas as pd

from tfvis.corpus import Evaluation, Exploration, disputed, suspects_in
from tfvis.errors import TfvisError
from tfvis.progress import Progress
from tfvis.tables import label_mapping

_CLASSES_DRAWN, _CONFUSIONS_LISTED = 20, 10


class Confusion(NamedTuple):
    matrix: pd.DataFrame  # texts, by true label and then by answer
    commonest: pd.DataFrame  # truth, label, texts: empty if the matrix has every class


def evaluation_of(found: Exploration) -> tuple[Evaluation | None, str]:
    """The evaluation, or why there is none."""
    if found.scored.own.labels is not None and not found.mapping:
        return None, "The file's labels are not this model's."
    try:
        return found.evaluation, ""
    except TfvisError as error:
        return None, str(error)


def pairing_of(found: Exploration) -> str:
    """How the file's labels were read as the model's."""
    read = label_mapping.in_words(found.mapping)
    labels = label_mapping.labels_of(found.scored.own) if found.mapping else []
    left_out = label_mapping.briefly([name for name in labels if name not in found.mapping])
    return " ".join(
        f"{title}: {words}."
        for title, words in (("Labels read", read), ("Labels left out", left_out))
        if words
    )


def confusion_of(evaluation: Evaluation) -> Confusion:
    """Of very many classes, the matrix has those that are confused most."""
    cells = evaluation.confusion()
    wrong = cells[(cells["truth"] != cells["label"]) & (cells["texts"] > 0)]
    wrong = wrong.sort_values("texts", ascending=False, kind="stable")
    ranked = dict.fromkeys([*wrong[["truth", "label"]].to_numpy().ravel(), *evaluation.labels])
    drawn = sorted(list(ranked)[:_CLASSES_DRAWN], key=evaluation.labels.index)
    matrix = cells.pivot(index="truth", columns="label", values="texts").loc[drawn, drawn]
    return Confusion(matrix, wrong.head(_CONFUSIONS_LISTED if len(drawn) < len(ranked) else 0))


def suspects_of(found: Exploration, progress: Progress | None) -> pd.DataFrame | None:
    own = found.scored.own
    try:
        return disputed(suspects_in(label_mapping.renamed(own, found.mapping), progress))
    except TfvisError:  # There are not two labels to choose between.
        return None
