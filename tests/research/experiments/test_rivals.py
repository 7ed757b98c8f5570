import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from tfvis.networks.batches import pad_rows
from tfvis.research.experiments.rivals import RIVALS

ROWS = [[2], [3, 4, 5], [6, 7, 8, 9, 10, 11, 12, 2, 3, 4, 5, 6, 7, 8, 9, 10]]


@pytest.mark.parametrize("name", RIVALS)
def test_a_result_does_not_depend_on_its_batch(random_model, name):
    network = RIVALS[name](random_model("mccnn").network).eval()
    alone = torch.cat([network(*pad_rows([row], "cpu")).logits for row in ROWS])
    torch.testing.assert_close(network(*pad_rows(ROWS, "cpu")).logits, alone)


def test_the_bilstm_is_torchs(random_model):
    ours = RIVALS["bilstm"](random_model().network).eval()
    reference = torch.nn.LSTM(8, 50, batch_first=True, bidirectional=True)
    forwards, backwards = (lstm.state_dict() for lstm in ours.directions)
    reference.load_state_dict(forwards | {f"{name}_reverse": w for name, w in backwards.items()})
    rows, lengths = pad_rows(ROWS, "cpu")
    states = reference(pack_padded_sequence(ours.words(rows), lengths, True, False))[0]
    expected = pad_packed_sequence(states, True, -torch.inf)[0].amax(1)
    torch.testing.assert_close(ours.features(rows, lengths), expected)
