"""Every number that is drawn is the model's own."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest


def test_scores_and_bias_add_up_to_the_activation(any_model, texts):
    for text in texts:
        taps = any_model.trace(text).taps()
        filters = taps.groupby(["layer", "filter"])
        total = filters["score"].sum() + filters["bias"].first()
        np.testing.assert_allclose(total, filters["activation"].first(), atol=1e-4)
        np.testing.assert_allclose(taps["location"], taps["base"] + taps["offset"])


def test_the_curve_is_the_sum_of_the_taps_at_every_position(any_model, texts):
    trace = any_model.trace(texts[3])
    for layer in any_model.network.convs:
        for position, drawn in (
            trace.view(layer).curve[["position", "activation"]].itertuples(index=False)
        ):
            view = trace.view(layer, position=position)
            total = view.taps["score"].sum() + view.bias
            assert max(0, total) == pytest.approx(drawn, abs=1e-4)


def test_a_score_is_the_weight_times_the_words_at_the_drawn_location(random_model, texts):
    model = random_model("dcnn")
    trace = model.trace(texts[5])
    vectors = model.network.words.weight[model.vocabulary.encode(trace.tokens)].numpy()
    weight = model.network.conv1.banks[0].weight.numpy()
    rows = trace.taps().query("layer == 'conv1' and activation > 0")
    assert len(rows)
    for row in rows.itertuples():
        scores = np.pad(vectors @ weight[row.filter, :, row.tap], 1)
        expected = np.interp(row.location, np.arange(-1, len(vectors) + 1), scores)
        assert row.score == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("offsets", "moving"),
    [
        ("all", {"static", "dynamic"}),
        ("static", {"static"}),
        ("dynamic", {"dynamic"}),
        ("none", set()),
    ],
)
def test_switches_say_which_offsets_stay_on(any_model, texts, offsets, moving):
    taps = any_model.trace(texts[5], offsets).taps()
    assert set(taps["kind"][taps["offset"] != 0]) == moving


def test_shapes_are_the_static_offsets_of_a_trace(any_model, texts):
    model, columns = any_model, ["layer", "filter", "tap", "offset"]
    static = model.trace(texts[5]).taps().query("kind == 'static'")
    assert static[columns].to_numpy().tolist() == model.shapes()[columns].to_numpy().tolist()


def test_threads_that_share_a_model_get_their_own_results(any_model, texts):
    model = any_model
    jobs = [(text, offsets) for text in texts for offsets in ("all", "none")]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda job: model.trace(*job).taps(), jobs))
    assert all(a.equals(model.trace(*job).taps()) for a, job in zip(together, jobs, strict=True))
