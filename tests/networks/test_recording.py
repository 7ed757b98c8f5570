import torch


def test_a_pool_records_no_sample_from_a_chunk_past_a_texts_end(random_model):
    model = random_model("dcnn")
    network = model.network
    network.pool1.static_offsets.fill_(-10)  # the text's whole length, backwards
    short = [2, 3, 4]
    assert (
        network(torch.tensor([short + [0] * 17]), torch.tensor([3]))
        .pools["pool1"]
        .samples[:, :, 1:]
        .any()
    )
    (record,) = model.records(["the film is", "the " * 20])
    samples = record.pools["pool1"].samples[record.rows.index(0)]
    assert samples[0].any() and not samples[1:].any()
