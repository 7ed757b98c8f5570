from dataclasses import replace

import pytest

import tfvis
from tfvis.cards import card
from tfvis.training import held_out_summary


def without_each_key(record):
    for key, value in record.items():
        yield {k: v for k, v in record.items() if k != key}
        if isinstance(value, dict):
            yield from (record | {key: inner} for inner in without_each_key(value))


@pytest.mark.parametrize("field", ["recipe", "metrics"])
def test_a_record_may_lack_any_key(field):
    model = tfvis.load("sentiment-tf-mccnn")
    for record in [{}, *without_each_key(getattr(model, field))]:
        changed = replace(model, **{field: record})
        assert "MCCNN, 33,749 words" in card(changed)
        assert held_out_summary(changed) in card(changed)


def test_a_users_card_counts_their_words_and_quotes_none(random_model):
    model = random_model()
    model = replace(
        model,
        tokenizer=model.tokenizer.ignoring(["Dr Okonkwo's clinic", "ward 7"]),
        own_words=frozenset({"film"}),
        recipe={"data": {"dataset": "file"}, "started_from": "*parent*"},
    )
    text = card(model)
    assert "**Ignores:** 2 phrase(s)." in text
    assert "1 of its words came from a user's rows. It started from \\*parent\\*." in text
    assert not any(word in text.lower() for word in ("okonkwo", "ward", "film", "teacher"))
