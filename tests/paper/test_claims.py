"""The page's text is written by hand. Here each of its figures is worked out again."""

import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tfvis import load, paper
from tfvis.cli.main import tfvis
from tfvis.corpus.atlas import span_changes, words_of
from tfvis.paper.published import FIGURE_5_PAIRS, TABLE_2
from tfvis.paper.results import mean_of


def says(name, *phrases):
    text = " ".join(paper.PARTS[name]).replace("−", "-")
    assert [phrase for phrase in phrases if phrase not in text] == []


@pytest.fixture(scope="module")
def dcnn():
    return load(paper.DCNN)


@pytest.fixture(scope="module")
def gains():
    table = paper.claimed_gains(paper.read_results("tables")).query("dataset == 'Average'")
    shown = map("{:+.1f} ± {:.1f}".format, table["ours"], table["margin"])
    return table.assign(shown=list(shown)).set_index("claim")


def test_figure_5(dcnn):
    active, links = paper.figure_5_panels(dcnn)
    assert [each.view.pattern for each in active] == ["ingeniously", "effective", "fantastic"]
    assert links[0].view.activation == 0
    capturing, joints = [], []
    for _, text, view, (first, second) in links:
        trace = dcnn.trace(text)
        assert (trace.tokens[first], trace.tokens[second]) == FIGURE_5_PAIRS[text]
        readers = trace.link(first, second).query("reads_both and moved")
        assert view.filter == readers["filter"][readers["joint"].abs().idxmax()]
        captures = trace.captures().query("first == @first and second == @second")
        capturing.append(set(captures["filter"]))
        joints.append(abs(trace.pair(first, second).joint))
        assert not trace.pair(first, second).together
    assert capturing[0] == set()
    assert "more … than" in words_of(dcnn.atlas.filters[21])
    assert capturing[1] & capturing[2] == {paper.BUT_FILTER}
    assert paper.BUT_FILTER not in [each.view.filter for each in active]
    says(
        "figure5",
        f"Filter {paper.BUT_FILTER} reads",
        "Filter 21",
        f"above {max(joints):.2f} log-odds",
    )


def test_a_model_that_ignores_one_of_the_papers_words_still_has_a_figure_5(known_model):
    model = replace(known_model, tokenizer=known_model.tokenizer.ignoring("but"))
    (column,) = paper.figure_5_panels(model)
    assert len(column) == 3


def test_the_but_filter():
    counts = paper.read_results("but").groupby(["model", "word"]).mean().round().astype(int)
    ours, other = counts.loc["trained", "but"], counts.loc["untrained", "but"]
    says(
        "but",
        f"only {ours.chosen} of {ours.sentences} new",
        f"in {ours['any']} of the {ours.sentences}",
        f"network in {other['any']}, and its best one in {other.chosen}.",
        f"in {ours.praise} of filter 38's {ours.chosen}",
        f"against {other.praise} of the untrained filter's {other.chosen}",
        f"together in {ours.together} of",
    )
    assert other.together == 0
    shares = counts.eval("chosen / sentences")["trained"]
    assert shares["is"] == pytest.approx(shares["but"], abs=0.01)


def test_figure_6(dcnn):
    changes, shapes = span_changes(dcnn.shapes()), dcnn.shapes()
    low, high = mean_of(changes["conv1"]), mean_of(changes["conv2"])
    moved = shapes["offset"].abs().groupby(shapes["layer"]).mean()
    runs = paper.read_results("tables").query("model == 'tf-dcnn'")
    lead = mean_of(runs["conv1_span_change"] - runs["conv2_span_change"])
    spreads = (f"{each:+z.2f}" for each in (low, high, low - high, lead))
    says("figure6", *spreads, f"{moved.conv2:.2f}", f"{moved.conv1:.2f}", f"{len(runs)} runs")


def test_figure_6_is_of_the_networks_as_published():
    for name in (paper.DCNN, paper.MCCNN):
        assert load(name).network.config.predictor == "conv"


def test_table_2(gains):
    runs, pair = paper.read_results("tables"), ["tf-dcnn", "tf-mccnn"]
    ours = runs.groupby(["model", "dataset"])["test_accuracy"].mean()[pair].mean()
    untuned = runs["model"].isin(paper.UNTUNED).sum()
    dcnn, mccnn = gains.loc[list(paper.TABLE_2_GAINS)].itertuples()
    says(
        "table2",
        f"by {dcnn.paper:.1f} points on average for TF-DCNN, and by {mccnn.paper:.1f}",
        f"{dcnn.shown} points for TF-DCNN, and {mccnn.shown} for TF-MCCNN",
        f"average {ours:.1f}%, and the paper's {TABLE_2.loc[pair].stack().mean():.1f}%",
        f"{len(runs)} runs in all: {len(runs) - untuned} of the tuned",
        f"and {untuned} for the rows marked",
    )
    assert dcnn.verdict == mccnn.verdict == paper.PARTS["table2"].outcome.lower()


def test_table_3(gains):
    own = gains.drop(list(paper.TABLE_2_GAINS))
    ruled_out = own.index[own["verdict"] != "can't tell"].tolist()
    assert "reproduced" not in own["verdict"].tolist()
    assert [claim for claim in ruled_out if "ending" not in claim] == ["20 TF filters help"]
    twenty = own.loc["20 TF filters help"]
    says("table3", f"{twenty.paper:.1f} points", twenty.shown)


def test_scope():
    longer = paper.read_results("scope").query(f"gap > {paper.LONGEST_TRAINED_GAP}")
    right = longer.groupby("model")["accuracy"].mean().map("{:.0f}%".format)
    says(
        "scope",
        f"one plain layer gets {right['mccnn']}",
        f"moving taps {right['tf-mccnn']}",
        f"pointer {right['tf-mccnn-pointer']}",
        *(f"BiLSTM, get {right[model]}" for model in ("dcnn", "bilstm")),
    )


def test_the_docs_give_the_same_verdicts(root):
    manual, readme = (
        " ".join((root / name).read_text().split()) for name in ("docs/paper.md", "README.md")
    )
    for name, part in paper.PARTS.items():
        assert part.verdict in manual
        assert part.verdict in readme or not name.startswith("figure")


def test_the_readmes_figures_are_those_that_the_command_writes(root, tmp_path):
    CliRunner().invoke(
        tfvis, ["figures", "--format=svg", f"--out={tmp_path}"], catch_exceptions=False
    )
    for name in ("figure5.svg", "figure6.svg"):
        written, shown = (
            re.findall(r">([^<>]+)</t(?:ext|span)>", (folder / name).read_text())
            for folder in (tmp_path, root / "docs/images")
        )
        assert written == shown != []


def test_the_docs_shares_of_praise(root):
    counts = paper.read_results("but").query("word == 'but'").groupby("model").sum()
    ours, other = counts["praise"] / counts["chosen"]
    sentence = f"{ours:.0%} of filter 38's sentences, and in {other:.0%} of the control's"
    assert sentence in (root / "docs/paper.md").read_text()
