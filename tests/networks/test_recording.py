import torch

from tfvis.networks.recording import record_batches


def test_a_pool_records_no_sample_from_a_chunk_past_a_texts_end(random_model):
    network = random_model("dcnn").network
    network.pool1.static_offsets.fill_(-10)  # the text's whole length, backwards
    short, long = [2, 3, 4], [2] * 20
    assert (
        network(torch.tensor([short + [0] * 17]), torch.tensor([3]))
        .pools["pool1"]
        .samples[:, :, 1:]
        .any()
    )
    ((order, record),) = record_batches(network, [short, long])
    samples = record.pools["pool1"].samples[order.index(0)]
    assert samples[0].any() and not samples[1:].any()
