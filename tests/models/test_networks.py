import numpy as np
import pytest
import torch
from torch.nn.functional import conv1d, max_pool1d

from tfvis.api.model import Model
from tfvis.models.batches import inference_batches
from tfvis.models.layer import Intervention


@pytest.mark.parametrize("offsets", ["all", "static", "dynamic", "none"])
def test_a_result_is_the_same_alone_and_in_a_batch(any_model, texts, offsets):
    model = Model(any_model)
    alone = [model.predict([text], offsets)["p_positive"][0] for text in texts]
    np.testing.assert_allclose(model.predict(texts, offsets)["p_positive"], alone, atol=1e-5)


def wide(x, conv):
    return conv1d(x, conv.weight, conv.bias, padding=conv.layout.width - 1).relu()


def test_a_dcnn_without_offsets_is_the_textbook_one(random_model):
    network, rows = random_model("dcnn").network, torch.randint(2, 12, (1, 23))
    x = max_pool1d(wide(network.words(rows).mT, network.conv1.banks[0]), 7, ceil_mode=True)
    folded = wide(x, network.conv2.banks[0]).unflatten(1, (-1, 2)).sum(2)
    result = network(rows, torch.tensor([23]), Intervention("none"))
    torch.testing.assert_close(result.logits, network.output(folded.amax(-1)))


def test_an_mccnn_sums_its_channels_after_the_relu(random_model):
    network, rows = random_model("mccnn").network, torch.randint(2, 12, (1, 9))
    tables = [table(rows).mT for table in (network.pretrained, network.words)]
    features = [sum(wide(x, conv) for x in tables).amax(-1) for conv in network.conv1.banks]
    result = network(rows, torch.tensor([9]), Intervention("none"))
    torch.testing.assert_close(result.logits, network.output(torch.cat(features, 1)))


def test_a_long_text_gets_a_batch_of_its_own():
    batches = list(inference_batches([[2] * 5] * 30 + [[2] * 9_000] + [[2] * 5] * 30))
    assert [30] in batches
    assert sorted(index for batch in batches for index in batch) == list(range(61))
