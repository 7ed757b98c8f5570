"""The table of pooling's static shapes, against where a real pass samples."""

import pytest
import torch

from tfvis.corpus.atlas.static_shapes import pool_shapes


@pytest.mark.parametrize("tokens", [1, 3, 4, 17, 40])
def test_each_row_is_where_a_text_of_that_length_is_sampled(random_model, tokens):
    model = random_model("dcnn")
    pools = model.network(torch.full((1, tokens), 2), torch.tensor([tokens])).pools
    shapes = pool_shapes(model, tokens)
    assert shapes.groupby("layer").size().to_dict() == {"pool1": 6 * 2, "pool2": 3 * 2}
    for row in shapes.itertuples():
        offsets = pools[row.layer].offsets[0, row.filter]  # (chunks, samples)
        assert offsets[:, row.tap].tolist() == pytest.approx([row.offset] * len(offsets), abs=1e-6)
        assert row.base == row.tap - offsets.shape[1] // 2
        assert row.location == pytest.approx(row.base + row.offset)
    assert set(shapes["base"]) == {-1, 1}
