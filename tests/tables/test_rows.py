"""Which columns are the text and the labels, and what the labels mean."""

import pytest

from tfvis import TfvisError
from tfvis.tables import Rows, Table, read_table
from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT

BODIES = [f"the parcel came {days} days too late" for days in ("two", "six", "ten", "nine")]
SUBJECTS = ["Late", "Very late", "", "Where is it"]
MOODS = ["pos", "neg", "neg", "pos"]


def table(columns):
    return Table.of(list(columns), list(zip(*columns.values(), strict=True)))


def labelled(labels):
    return Rows.from_lists([f"text {number}" for number in range(len(labels))], labels)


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
    found = Rows.of(table(columns))
    assert (found.text_columns, found.label_column) == ((text,), label)


@pytest.mark.parametrize("body", ["body", "what happened"])
def test_subject_and_body_are_ambiguous(body):
    tickets = table({"id": list("1234"), "subject": SUBJECTS, body: BODIES, "queue": MOODS})
    assert Rows.of(tickets, [body]).label_column == "queue"
    with pytest.raises(TfvisError, match=rf"'subject' \(Late\), '{body}' \(the parcel came"):
        Rows.of(tickets)


def test_named_columns_are_joined():
    tickets = table({"subject": SUBJECTS, "body": BODIES, "queue": MOODS})
    rows = Rows.of(tickets, [" Subject", "BODY"], "Queue ")
    assert (rows.text_columns, rows.label_column) == (("subject", "body"), "queue")
    assert rows.texts.tolist()[1:3] == [f"Very late {BODIES[1]}", BODIES[2]]


def test_refusals_name_the_cause():
    reviews = table({"text": BODIES, "label": MOODS})
    with pytest.raises(TfvisError, match=r"no column 'body'.*'text'.*'label'"):
        Rows.of(reviews, ["body"])
    with pytest.raises(TfvisError, match="both the text and the label"):
        Rows.of(reviews, ["text"], "text")
    with pytest.raises(TfvisError, match="No column holds text"):
        Rows.of(table({"text": [""] * 4, "label": MOODS}))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["Pos", " POS ", "very  Bad", ""], ["pos", "pos", "very bad", ""]),
        (["1.0", "1", "+1", "0,0", "2,5", "01"], ["1", "1", "1", "0", "2.5", "01"]),
        (["1.1", "1.10", "1.0e+00"], ["1.1", "1.10", "1"]),
        (["4/5", "4/10", "4 stars"], ["4/5", "4/10", "4 stars"]),
        (["1 - Billing", "1 - Bug"], ["1 - billing", "1 - bug"]),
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
    assert labelled(given).labels.tolist() == expected


@pytest.mark.parametrize(
    "columns",
    [
        {"Film title": BODIES, "Comment": ["Loved it", "Too dull"] * 2},
        {"Film title": BODIES, "Verdict": ["Loved it", "Too dull"] * 2},
        {"Item description": BODIES, "Buyer wrote": BODIES},
    ],
)
def test_a_title_or_a_description_is_not_taken_for_the_text(columns):
    with pytest.raises(TfvisError, match="'{}'.*'{}'".format(*columns)) as refusal:
        Rows.of(table(columns))
    assert refusal.value.flag == "--text-column"


def test_unclear_labels_are_shown_with_the_flag():
    rows = Rows.of(table({"text": BODIES, "shop": list("abab"), "mood": MOODS}))
    assert "labels may be in 'shop', 'mood' [--label-column]" in rows.summary()
    assert "--" not in rows.summary(with_flags=False)
    with pytest.raises(TfvisError, match=r"'shop' \(a\), 'mood' \(pos\)") as refusal:
        rows.required_labels()
    assert refusal.value.flag == "--label-column"


@pytest.mark.parametrize(
    "several", ['["food", "price"]', "['food', 'price']", "food|price", "Food, price", "food#price"]
)
def test_several_labels_for_one_text_are_named_and_not_used(several):
    own = Rows.from_lists(BODIES, ["food", "room", several, "price;room"])
    assert own.labels is None
    assert "several labels" in own.summary()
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
    assert (Rows.from_lists(BODIES, labels).labels is None) == are_several


def test_a_class_keeps_its_commonest_spelling():
    own = Rows.from_lists(BODIES, ["people team", "People Team", "People Team", "1.0"])
    assert own.labels.tolist() == ["people team"] * 3 + ["1"]
    assert own.spellings == {"people team": "People Team"}


@pytest.mark.parametrize(
    ("negative", "neutral", "positive"),
    [
        ("neg", "neu", "pos"),
        ("very negative|negative", "", "somewhat positive|very_positive"),
        ("0", "", "1"),
        ("-1", "0", "1"),
        ("1|2", "3", "4|5"),
        ("0.5|2", "2.5|3.5", "4.5"),
        ("1star", "3stars", "5stars"),
        ("1/5", "3/5", "4/5"),
        ("1 - very dissatisfied|2", "3 - neither", "4|5 - very satisfied"),
        ("poor (1)", "fair (3)", "excellent (5)"),
        ("1 = negative", "", "0 = positive"),
    ],
)
def test_labels_are_paired_with_a_models(negative, neutral, positive):
    sides = zip((negative, neutral, positive), THREE_WAY_SENTIMENT, strict=True)
    expected = {name: side for names, side in sides for name in names.split("|") if name}
    rows = labelled(list(expected))
    assert rows.paired(THREE_WAY_SENTIMENT) == expected
    assert rows.paired(SENTIMENT) == {n: side for n, side in expected.items() if side != "neutral"}


@pytest.mark.parametrize(
    "labels",
    [
        "1/10|5/10",
        "1/5|5/10",
        "billing|bug",
        "1|2|3",
        "1|5|10",
        "1 - very satisfied|5 - very dissatisfied",
        "1 - billing|5 - shipping",
        "not negative|not positive",
    ],
)
def test_unclear_labels_are_not_paired(labels):
    assert labelled(labels.split("|")).paired(SENTIMENT) == {}


@pytest.mark.parametrize(
    ("column", "fits"), [("star_rating", True), ("column 2", True), ("verified purchase", False)]
)
def test_numbers_are_sentiment_under_a_fitting_name_or_if_the_user_says_so(column, fits):
    reviews = table({"text": BODIES, column: list("0110")})
    assert bool(Rows.of(reviews).paired(SENTIMENT)) == fits
    assert Rows.of(reviews, label=column).paired(SENTIMENT) == {"0": "negative", "1": "positive"}
    assert Rows.of(reviews, label=column).paired(SENTIMENT, by_number=False) == {}


def test_meanings_are_spelled_as_the_files_labels_are():
    rows = labelled(["1", "up", "4 stars", "5 - Fine"])
    pairs = ["1.0=Bad", " UP =good", "4=good", "5="]
    assert rows.meanings(pairs) == {"1": "bad", "up": "good", "4 stars": "good", "5 - fine": ""}
    for wrong in ("down=bad", "2=bad", "a..3=bad", "bad"):
        with pytest.raises(TfvisError, match="one of the file's labels"):
            rows.meanings([wrong])


def test_ranges_group_ratings_and_leave_out_the_rest():
    rows = labelled(["0.7", "4", "5.5", "10", "spam"])
    meanings = rows.meanings(["..4=neg", "7..10=positive"])
    assert rows.renamed(meanings).labels.tolist() == ["neg", "neg", "", "positive", "spam"]
    assert "which leaves out 1 row(s)" in rows.renamed(meanings).summary()
    assert rows.pairing_in_words(rows.paired(SENTIMENT, meanings)) == (
        "Labels read: 0.7, 4 as negative, 10 as positive. Labels left out: 5.5, spam."
    )
    assert rows.paired(["4", "10"], meanings) == {"4": "4", "10": "10"}


def test_classes_are_named_as_people_spelled_them():
    rows = labelled(["Billing", "INVOICE", "Late"])
    assert "INVOICE as Billing" in rows.renamed(rows.meanings(["invoice=billing"])).summary()
    paired, spellings = {"invoice": "billing", "late": "delivery"}, {"delivery": "Delivery"}
    assert "INVOICE as Billing, Late as Delivery." in rows.pairing_in_words(paired, spellings)


def test_a_files_own_names_for_its_numbers_come_first():
    content = (
        b"text,label,label_text\nFine tea,0,Positive\nCold toast,1,Negative\nWarm tea,1,Negative"
    )
    rows = Rows.of(read_table(content, "a.csv"))
    assert rows.labels.tolist() == ["positive", "negative", "negative"]
    assert rows.meanings(["0=good", "negative=bad"]) == {"positive": "good", "negative": "bad"}
    corrected = rows.corrected({2: "positive"}).table.to_bytes("csv")
    assert corrected.endswith(b"Warm tea,0,Positive\n")
