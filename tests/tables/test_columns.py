import pandas as pd
import pytest

from tfvis.errors import TfvisError
from tfvis.tables.columns import (
    Columns,
    find_columns,
    label_candidates,
    labels,
    text_candidates,
    texts,
)
from tfvis.tables.opening import Table

BODIES = [f"the parcel came {days} days too late" for days in ("two", "six", "ten", "nine")]
SUBJECTS = ["Late", "Very late", "", "Where is it"]
MOODS = ["pos", "neg", "neg", "pos"]


def table(columns, problems=None):
    rows = pd.DataFrame(columns, dtype=str)
    return Table(rows, pd.Series(problems or [""] * len(rows)), ())


@pytest.mark.parametrize(
    ("columns", "text", "label"),
    [
        (
            {"reviewText": BODIES, "Sentiment": MOODS, "shop": list("abab")},
            "reviewText",
            "Sentiment",
        ),
        ({"a": ["T-1", "T-2", "T-3", "T-4"], "b": MOODS, "c": BODIES}, "c", "b"),
        ({"user_id": list("1212"), "review_id": BODIES, "said": BODIES}, "said", None),
        ({"text": BODIES, "label": MOODS, "rating": list("1551")}, "text", "label"),
        ({"text": BODIES, "shop": list("abab"), "mood": MOODS}, "text", None),
        ({"text": BODIES, "day": ["2024-01-02", "2024-01-03"] * 2}, "text", None),
        ({"review": list("1551"), "said": BODIES}, "said", "review"),
        ({"who": ["Al B", "Bo C", "Cy D", "Di E"], "said": BODIES}, "said", None),
        ({"text": ["good", "bad"] * 2, "label": ["1"] * 4}, "text", "label"),
        ({"text": BODIES, "label": [""] * 4}, "text", None),
    ],
)
def test_columns_are_found(columns, text, label):
    assert find_columns(table(columns)) == Columns((text,), label)


@pytest.mark.parametrize("body", ["body", "what happened"])
def test_subject_and_body_are_ambiguous(body):
    tickets = table({"id": list("1234"), "subject": SUBJECTS, body: BODIES, "queue": MOODS})
    assert text_candidates(tickets) == ["subject", body]
    assert label_candidates(tickets) == ["queue"]
    with pytest.raises(TfvisError, match=f"'subject', '{body}'"):
        find_columns(tickets)


def test_named_columns_are_joined():
    tickets = table({"subject": SUBJECTS, "body": BODIES, "queue": MOODS})
    columns = find_columns(tickets, [" Subject", "BODY"], "Queue ")
    assert columns == Columns(("subject", "body"), "queue")
    assert texts(tickets, columns).tolist()[1:3] == [f"Very late {BODIES[1]}", BODIES[2]]


def test_refusals_name_the_cause():
    reviews = table({"text": BODIES, "label": MOODS})
    with pytest.raises(TfvisError, match=r"no column 'body'.*'text', 'label'"):
        find_columns(reviews, ["body"])
    with pytest.raises(TfvisError, match="both the text and the label"):
        find_columns(reviews, ["text"], "text")
    with pytest.raises(TfvisError, match="No column holds text"):
        find_columns(table({"text": [""] * 4, "label": MOODS}))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["Pos", " POS ", "very  Bad", ""], ["pos", "pos", "very bad", ""]),
        (["1.0", "1", "+1", "0,0", "2.50", "01"], ["1", "1", "1", "0", "2.5", "01"]),
        (["0", "1", "-1.0", ""], ["0", "1", "", ""]),
        (["-1", "1"], ["-1", "1"]),
        (["-1", "0", "1", "2"], ["-1", "0", "1", "2"]),
        (["0", "1", "NA", "#DIV/0!"], ["0", "1", "", ""]),
        (["EU", "NA"], ["eu", "na"]),
        (["Pos.", "pos", "U.S."], ["pos", "pos", "u.s."]),
    ],
)
def test_labels_are_cleaned(given, expected):
    assert labels(table({"y": given}), Columns((), "y")).tolist() == expected


def test_no_label_without_a_column_or_for_a_broken_row():
    reviews = table({"y": ["pos", "and cheap"]}, ["", "too many cells"])
    assert labels(reviews, Columns((), "y")).tolist() == ["pos", ""]
    assert labels(reviews, Columns((), None)).tolist() == ["", ""]
