"""What holds of reasons for any network and any text."""

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import tfvis
from tfvis import TfvisError
from tfvis.networks.record import Intervention
from tfvis.text.tokens import LATEST_TOKENIZER
from tfvis.text.typed import TypedText

TEXTS = st.lists(
    st.sampled_from("the film is not very so good bad but it , . zzz".split()),
    min_size=1,
    max_size=50,
).map(" ".join)


def logits_of(model, text, **changes):
    rows = torch.tensor([model.vocabulary.encode(model.tokenizer.split(text))])
    return model.network(rows, torch.tensor([rows.shape[1]]), Intervention(**changes)).logits[0]


@given(
    seed=st.integers(0, 1_000),
    architecture=st.sampled_from(["dcnn", "mccnn"]),
    predictor=st.sampled_from(["conv", "pointer"]),
    labels=st.sampled_from([("a", "b"), ("a", "b", "c", "d")]),
    offsets=st.sampled_from(["all", "none"]),
    text=TEXTS,
)
def test_reasons_add_up_to_the_margin_and_the_baseline_is_the_bias(
    random_model, seed, architecture, predictor, labels, offsets, text
):
    torch.manual_seed(seed)
    model = random_model(architecture, predictor, labels)
    trace, label = model.trace(text, offsets), seed % len(labels)
    reasons, logits = trace.reasons(labels[label]), logits_of(model, text, offsets=offsets)
    others = [index for index in range(len(labels)) if index != label]
    margin, bias = (float(x[label] - x[others].mean()) for x in (logits, model.network.output.bias))
    assert reasons["effect"].sum() == pytest.approx(margin, abs=1e-3)
    assert reasons.query("pattern == 'baseline'")["effect"].item() == pytest.approx(bias, abs=1e-3)
    assert reasons["effect"].abs().is_monotonic_decreasing
    assert (reasons["tokens"].map(len) == 0).sum() <= 2
    assert all(trace.tokens[i].isalpha() for tokens in reasons["tokens"] for i in tokens)
    assert trace.account(labels[label]).rows["effect"].sum() == pytest.approx(margin, abs=1e-3)


def test_a_first_layer_filters_effect_is_its_gradient_times_its_activation(random_model, texts):
    model = random_model("dcnn")
    model.network.words.requires_grad_()
    for layer in (*model.network.conv2.banks, model.network.pool1, model.network.pool2):
        # So that autograd holds the offsets still too.
        layer.predictor.register_forward_pre_hook(
            lambda _, inputs: tuple(x.detach() for x in inputs)
        )
    for text in texts:
        trace = model.trace(
            text,
        )
        rows = torch.tensor([model.vocabulary.encode(trace.typed.tokens)])
        result = model.network(rows, torch.tensor([rows.shape[1]]))
        label = trace.probabilities.argmax()
        rival = 1 - label
        activation = result.convs["conv1"][0].activation
        margin = result.logits[0, label] - result.logits[0, rival]
        expected = (torch.autograd.grad(margin, activation)[0] * activation).sum(-1)[0]
        firings = model.firings(text)
        found = np.bincount(firings["filter"], firings["effect"], minlength=6)
        np.testing.assert_allclose(found, expected.detach(), atol=1e-3)


def test_explain_gives_predicts_columns_and_each_traces_largest_reasons(any_model, texts):
    model, series = any_model, pd.Series(texts, index=list("gfedcba"))
    table = model.explain(series, top=2)
    assert list(table)[6:] == ["reason_1", "effect_1", "reason_2", "effect_2"]
    pd.testing.assert_frame_equal(table.iloc[:, :6], model.predict(series), atol=1e-5)
    for row, text in series.items():
        reasons = model.trace(text).reasons()
        worded = reasons[reasons["tokens"].map(bool)].head(2)
        found = table.loc[row]
        assert [found[f"reason_{n}"] for n in (1, 2)] == [*worded["pattern"], "", ""][:2]
        effects = [found[f"effect_{n}"] for n in (1, 2)][: len(worded)]
        assert effects == pytest.approx(worded["effect"].tolist(), abs=1e-3)


def test_activations_are_each_filters_highest(any_model, texts):
    model = any_model
    for layer in any_model.network.convs:
        table = model.activations(texts, layer)
        for row, text in enumerate(texts):
            taps = model.trace(text).taps()
            expected = taps[taps["layer"] == layer].groupby("filter")["activation"].first()
            np.testing.assert_allclose(table.loc[row], expected, atol=1e-4)


def test_a_muted_filter_equals_one_that_cannot_fire(any_model, texts):
    model = any_model
    before = model.trace(texts[5])
    index = before.view().filter
    muted = model.trace(texts[5], mute=[("conv1", index)])
    assert not muted.probabilities.equals(before.probabilities)
    assert all(("conv1", index) not in filters for filters in muted.reasons()["filters"])
    for first, conv in any_model.network.conv1.numbered_banks():
        if index - first in range(conv.out_channels):
            conv.bias[index - first] = -1e4
    pd.testing.assert_series_equal(muted.probabilities, model.trace(texts[5]).probabilities)


def test_a_words_effect_comes_from_the_text_without_it(any_model):
    effects = any_model.trace("It is not good").word_effects("positive")
    texts = ["it is not good", "is not good", "it not good", "it is good", "it is not"]
    whole, *shorter = (float(logits_of(any_model, text).diff()) for text in texts)
    assert effects[["token", "word"]].to_numpy().tolist() == [
        [0, "It"],
        [1, "is"],
        [2, "not"],
        [3, "good"],
    ]
    np.testing.assert_allclose(effects["effect"], whole - np.array(shorter), atol=1e-4)
    assert len(any_model.trace("good").word_effects()) == 1


def test_reasons_need_no_gradient_mode_from_the_caller(any_model, texts):
    expected = any_model.trace(texts[4]).reasons()
    with torch.inference_mode():
        pd.testing.assert_frame_equal(any_model.trace(texts[4]).reasons(), expected)


@pytest.mark.parametrize(
    ("text", "tokens", "pattern"),
    [
        ("It ISN'T so good", (2, 4), "ISN'T … good"),
        ("I can't say", (1,), "can't"),
        ("not\n\n good", (0, 1), "not good"),
        ("电影很好", (2, 3), "很好"),
    ],
)
def test_a_pattern_is_spelled_as_typed(text, tokens, pattern):
    assert TypedText(text, LATEST_TOKENIZER.locate(text)).spell(tokens) == pattern


def test_no_two_reasons_are_spelled_alike():
    reasons = tfvis.load("sst2-tf-mccnn").trace("I can't recommend it, and won't.").reasons()
    assert reasons["pattern"].is_unique
    assert not {"ca", "wo", "n't"} & set(" ".join(reasons["pattern"]).split())


def test_an_empty_text_gets_no_answer(any_model):
    model = any_model
    for table in (model.predict(["", "good", " "]), model.explain(["", "good", " "])):
        assert table["label"].map(bool).tolist() == [False, True, False]
        assert table["p_positive"].isna().tolist() == [True, False, True]
    assert list(model.explain([], top=1))[-2:] == ["reason_1", "effect_1"]
    assert model.explain([""])["reason_1"].tolist() == [""]


def test_an_answer_and_a_reason_that_rest_on_a_correction_show_it():
    model, texts = tfvis.load("sst2-tf-mccnn"), ["An excelent film.", "An excellent film."]
    for table in (model.predict(texts), model.explain(texts)):
        assert table["read_as"].tolist() == ["excelent → excellent", ""]
    reasons = model.reasons(texts[:1])
    shown = reasons["read_as"] == "excelent → excellent"
    assert shown.any()
    assert shown.equals(reasons["pattern"].str.contains("excelent"))


def test_a_table_of_one_column_is_read_as_that_column(random_model):
    table = pd.DataFrame({"text": ["good", "bad"]}, index=[7, 3])
    predicted = random_model().predict(table[["text"]])
    assert predicted["text"].to_dict() == {7: "good", 3: "bad"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.trace("  "), "empty"),
        (lambda model: model.trace(None), "NoneType"),
        (lambda model: model.predict(None), "NoneType"),
        (lambda model: model.predict(float("nan")), "float"),
        (lambda model: model.explain(["good", None]), "Text 1 is NoneType"),
        (lambda model: model.predict(["good", "a " * 10_001]), "Text 1: .* limit"),
        (lambda model: model.predict(["\ud83d"]), "broken character"),
        (lambda model: model.predict(pd.DataFrame({"a": ["x"], "b": ["y"]})), "one column"),
        (lambda model: model.predict(["good"], offsets="off"), "offsets must be one of"),
        (lambda model: model.explain(["good"], top=-1), "top"),
        (lambda model: model.activations(["good"], "conv9"), "no layer conv9"),
        (lambda model: model.trace("good", mute=("conv1", 3)), "pairs"),
        (lambda model: model.trace("good", mute=[("conv1", 6)]), "filters 0 to 5"),
        (lambda model: model.trace("good").reasons("neutral"), "no label"),
    ],
)
def test_bad_arguments_are_explained(random_model, call, message):
    with pytest.raises(TfvisError, match=message):
        call(random_model())
