import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import tfvis
from tfvis.cli import score


@pytest.fixture
def rows(tickets):
    rows = pd.read_csv(tickets, index_col="id")
    rows["team"] = rows["team"].str.title()
    rows.loc[["T3", "T100"], "team"] = ["Bug", "Billing"]
    return rows


def test_flipped_labels_come_first_with_their_index_and_spelling(rows):
    shares = []
    found = tfvis.suspects(rows["body"], rows["team"], progress=shares.append)
    assert found.head(2)["suggested"].to_dict() == {"T3": "Billing", "T100": "Bug"}
    assert found["doubt"].is_monotonic_decreasing
    assert found.loc[rows.index, ["text", "label"]].to_numpy().tolist() == rows.to_numpy().tolist()
    assert set(found["words"]["T3"].split(", ")) & {"invoice", "refund", "payment", "charge"}
    assert shares == sorted(shares) and shares[-1] == 1


def test_no_row_is_judged_by_itself_or_a_copy(rows):
    copies = ["Quux wibble flob!", "quux  wibble flob"] * 15
    doubts = {}
    for label in ("Bug", "Billing", "Praise"):
        found = tfvis.suspects([*rows["body"], *copies], [*rows["team"], *[label] * 30])
        doubts[label] = found["doubt"][len(rows)]
        assert found["doubt"].loc[range(len(rows), len(rows) + 30)].nunique() == 1
    # The same judge gave all three, so they are one set of probabilities.
    assert sum(1 - doubt for doubt in doubts.values()) == pytest.approx(1, abs=1e-3)


def test_missing_labels_come_last_and_a_lone_label_gets_a_note(rows):
    labels = rows["team"].map({"Billing": 0, "Bug": 1, "Praise": 2}).astype("Int64")
    labels["T1"], labels["T2"], rows.loc["T4", "body"] = None, 7, None
    found = tfvis.suspects(rows["body"], labels)
    assert found.index[found["doubt"].isna()].tolist() == found.index[-2:].tolist() == ["T1", "T4"]
    assert found["suggested"][["T1", "T2"]].tolist() == [0, 0]
    assert found.index[found["note"] != ""].tolist() == ["T2"]


def test_a_rare_class_is_doubted_only_where_it_fits_another():
    asks = ["Has anyone seen", "I keep waiting for", "Who has", "Can you trace", "No news of"]
    late = [f"{a} my {b}" for a in asks for b in ("parcel", "order", "box", "letter", "crate")]
    asks = ["How dear is", "What do you ask for", "Any offer on", "Give me a price for", "Cost of"]
    price = [f"{a} the {b}" for a in asks for b in ("sofa", "stove", "bed", "mirror", "shelf")]
    damaged = ["My parcel is dented", "My box leaked", "The crate split", "My letter got wet"]
    labels = ["damaged"] + ["late"] * 24 + ["price"] * 25 + ["damaged"] * 4
    found = tfvis.suspects(late + price + damaged, labels)
    assert found.index[found["suggested"] != found["label"]].tolist() == [0] == [found.index[0]]
    assert found.index[:20].max() < 50


def test_tiny_and_wordless_files_work_and_one_label_is_refused():
    assert len(tfvis.suspects(["a", "👍"], iter("xy"))) == 2
    assert len(tfvis.suspects(pd.Series(["same", "same"], [0, 0]), ["x", "y"])) == 2
    with pytest.raises(tfvis.TfvisError, match="two different labels"):
        tfvis.suspects(["one", "two", "three"], ["x", "X", None])


def test_the_command_keeps_the_users_columns_and_files(rows, tmp_path):
    file, out = tmp_path / "rows.csv", tmp_path / "out.csv"
    rows.to_csv(file)
    printed = CliRunner().invoke(score.suspects, [str(file)]).stdout
    assert set(pd.read_csv(io.StringIO(printed))["id"].head(2)) == {"T3", "T100"}
    arguments = [str(file), f"--out={out}"]
    assert CliRunner().invoke(score.suspects, arguments).exit_code == 0
    assert out.read_text("utf-8-sig") == printed
    assert "already exists" in str(CliRunner().invoke(score.suspects, arguments).exception)


def test_it_finds_more_flipped_intents_than_cross_validated_tf_idf(data_dir):
    rows = pd.read_csv(data_dir / "banking77/train.csv")
    # Summed, since one trial can go either way: the dataset has wrong labels of its own.
    ours, theirs = np.sum([flips_found(rows, seed) for seed in range(100, 104)], axis=0)
    assert ours > theirs


def flips_found(rows, seed):
    chance = np.random.default_rng(seed)
    texts, intents = rows.iloc[:, 0], rows.iloc[:, 1]
    kept = intents.isin(chance.choice(intents.unique().tolist(), 11, replace=False))
    texts, labels = texts[kept].tolist(), pd.factorize(intents[kept])[0]
    flipped = chance.choice(len(texts), 60, replace=False)
    labels[flipped] = (labels[flipped] + chance.integers(1, 11, 60)) % 11
    words = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    baseline, folds = LogisticRegression(C=10), StratifiedKFold(shuffle=True, random_state=0)
    chances = cross_val_predict(baseline, words, labels, cv=folds, method="predict_proba")
    theirs = np.argsort(chances[np.arange(len(texts)), labels])[:60]
    ours = tfvis.suspects(texts, labels).index[:60]
    return np.isin(ours, flipped).sum(), np.isin(theirs, flipped).sum()
