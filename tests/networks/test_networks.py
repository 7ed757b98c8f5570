import numpy as np
import pytest
import torch
from torch.nn.functional import adaptive_max_pool1d, conv1d, max_pool1d

from tfvis.networks.architectures import build_network
from tfvis.networks.batches import inference_batches, pad_rows
from tfvis.networks.record import Intervention


@pytest.mark.parametrize("offsets", ["all", "static", "dynamic", "none"])
def test_a_result_is_the_same_alone_and_in_a_batch(any_model, texts, offsets):
    model = any_model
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
    batches = list(inference_batches([5] * 30 + [9_000] + [5] * 30))
    assert [30] in batches
    assert sorted(index for batch in batches for index in batch) == list(range(61))


@pytest.mark.parametrize("ending", ["mean", "chunks"])
def test_an_ending_sums_up_each_texts_own_chunks(random_model, ending):
    config = random_model("dcnn").network.config.model_copy(update={"ending": ending})
    network = build_network(config, torch.randn(12, 8), 2).eval()
    texts = [torch.randint(2, 12, (length,)).tolist() for length in (1, 40, 100, 150, 230)]
    result = network(*pad_rows(texts, "cpu"))
    pool2 = result.pools["pool2"]
    for logits, chunks, length in zip(result.logits, pool2.output, pool2.lengths, strict=True):
        own = chunks[:, :length]
        features = own.mean(-1) if ending == "mean" else adaptive_max_pool1d(own, 3).T.flatten()
        torch.testing.assert_close(logits, network.output(features))


def test_mu_scales_poolings_offsets(random_model):
    usual, rows = random_model("dcnn").network, torch.randint(2, 12, (1, 23))
    config = usual.config.model_copy(update={"pooling_mu": 0.02})
    small = build_network(config, usual.words.weight, 2).eval()
    small.load_state_dict(usual.state_dict())
    offsets = [each(rows, torch.tensor([23])).pools["pool1"].offsets for each in (usual, small)]
    torch.testing.assert_close(offsets[0], 5 * offsets[1])


def test_word_dropout_drops_its_share_and_keeps_the_mean(random_model):
    dropout = random_model().network.word_dropout.train()
    dropout.p = 0.3
    dropped = dropout(torch.ones(301, 333))
    assert (dropped == 0).float().mean() == pytest.approx(0.3, abs=0.005)
    assert dropped.unique().tolist() == pytest.approx([0, 1 / 0.7])
