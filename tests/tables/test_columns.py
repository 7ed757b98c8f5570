import pandas as pd
import pytest

from tfvis.errors import TfvisError
from tfvis.tables.columns import Columns, find_columns
from tfvis.tables.own import OwnTexts
from tfvis.tables.table import Table

BODIES = [f"the parcel came {days} days too late" for days in ("two", "six", "ten", "nine")]
SUBJECTS = ["Late", "Very late", "", "Where is it"]
MOODS = ["pos", "neg", "neg", "pos"]


def table(columns, problems=None):
    rows = pd.DataFrame(columns, dtype=str)
    return Table(rows, pd.Series(problems or [""] * len(rows)))


def labels(table, column="y"):
    return OwnTexts.of(table, Columns(("y",), column)).labels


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
        ({"text": BODIES * 150, "label": [f"c{n // 2}" for n in range(600)]}, "text", "label"),
        ({"said": BODIES * 50, "rating": [f"{n / 40}" for n in range(200)]}, "said", "rating"),
        ({"v2": BODIES * 2, "column 2": [BODIES[0]] + [""] * 7}, "v2", None),
    ],
)
def test_columns_are_found(columns, text, label):
    found = find_columns(table(columns))
    assert (found.text, found.label) == ((text,), label)


@pytest.mark.parametrize("body", ["body", "what happened"])
def test_subject_and_body_are_ambiguous(body):
    tickets = table({"id": list("1234"), "subject": SUBJECTS, body: BODIES, "queue": MOODS})
    assert find_columns(tickets, [body]).label == "queue"
    with pytest.raises(TfvisError, match=f"'subject', '{body}'"):
        find_columns(tickets)


def test_named_columns_are_joined():
    tickets = table({"subject": SUBJECTS, "body": BODIES, "queue": MOODS})
    columns = find_columns(tickets, [" Subject", "BODY"], "Queue ")
    assert columns == Columns(("subject", "body"), "queue")
    assert OwnTexts.of(tickets, columns).texts.tolist()[1:3] == [
        f"Very late {BODIES[1]}",
        BODIES[2],
    ]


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
        (["0", "1", "-1.0", ""], ["0", "1", "-1", ""]),
        (["5/5", "4 stars", "4.0 out of 5 stars", "★★☆☆☆", "NA"], ["5", "4", "4", "2", ""]),
        (["1 star", "2 Stars"], ["1 star", "2 stars"]),
        (
            ['["Food"]', "['food']", "[]", "[3]", "[deleted]"],
            ["food", "food", "", "3", "[deleted]"],
        ),
        (["3", "5", "3,5"], ["3", "5", "3.5"]),
        (["Fees", "Fees, late", "R&D; other"], ["fees", "fees, late", "r&d; other"]),
        (["-1", "1"], ["-1", "1"]),
        (["-1", "0", "1", "2"], ["-1", "0", "1", "2"]),
        (["0", "1", "NA", "#DIV/0!"], ["0", "1", "", ""]),
        (["good", "#N/A", "#REF!", "bad"], ["good", "", "", "bad"]),
        (["1", "2.5", "?", "5"], ["1", "2.5", "", "5"]),
        (["+", "-"], ["+", "-"]),
        (["EU", "NA"], ["eu", "na"]),
        (["Pos.", "pos", "U.S."], ["pos", "pos", "u.s."]),
    ],
)
def test_labels_are_cleaned(given, expected):
    assert labels(table({"y": given})).tolist() == expected


def test_no_label_without_a_column_or_for_a_broken_row():
    reviews = table({"y": ["pos", "and cheap"]}, ["", "too many cells"])
    assert labels(reviews).tolist() == ["pos", ""]
    assert labels(reviews, None) is None


@pytest.mark.parametrize(
    "columns",
    [
        {"Film title": BODIES, "Comment": ["Loved it", "Too dull"] * 2},
        {"Film title": BODIES, "Verdict": ["Loved it", "Too dull"] * 2},
        {"Item description": BODIES, "Buyer wrote": BODIES},
    ],
)
def test_a_title_or_a_description_is_not_taken_for_the_text(columns):
    with pytest.raises(TfvisError, match="'{}', '{}'".format(*columns)) as refusal:
        find_columns(table(columns))
    assert refusal.value.flag == "--text-column"


def test_the_summary_names_the_columns_that_were_passed_over():
    reviews = table({"text": BODIES, "reply": BODIES, "shop": list("abab"), "mood": MOODS})
    summary = OwnTexts.of(reviews, find_columns(reviews)).summary()
    assert "text not read from 'reply'; labels may be in 'shop', 'mood'" in summary


@pytest.mark.parametrize(
    "several", ['["food", "price"]', "['food', 'price']", "food|price", "Food, price", "food#price"]
)
def test_several_labels_for_one_text_are_named_and_not_used(several):
    own = OwnTexts.from_lists(BODIES, ["food", "room", several, "price;room"])
    assert own.labels is None
    assert "one label a text" in own.summary()
    with pytest.raises(TfvisError, match="several labels for one text"):
        own.required_labels()


@pytest.mark.parametrize(
    ("labels", "are_several"),
    [
        (["0", "1", "0,1", "1"], True),
        (["food", "price", "food;service", "food"], True),
        (["food;price", "food;room", "room;price", "food;price"], True),
        (["3", "5", "3,5", "4"], False),
        (["4", "2", "4,2", "3,7"], False),
        (["good", "Good, not great", "bad", "good"], False),
    ],
)
def test_labels_joined_by_a_mark_are_told_from_decimals_and_long_names(labels, are_several):
    assert (OwnTexts.from_lists(BODIES, labels).labels is None) == are_several


def test_a_text_with_two_labels_in_two_rows_is_counted():
    own = OwnTexts.from_lists(["so so", "so so", "fine", "fine"], ["food", "room", "food", "Food"])
    assert "1 text(s) stand in several rows with different labels" in own.summary()


def test_a_class_keeps_its_commonest_spelling():
    own = OwnTexts.from_lists(BODIES, ["people team", "People Team", "People Team", "1.0"])
    assert own.labels.tolist() == ["people team"] * 3 + ["1"]
    assert own.spellings == {"people team": "People Team"}
