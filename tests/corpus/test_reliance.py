"""What a model relies on in a file."""

import pytest

from tfvis.corpus.reliance import offset_dependence, relied_patterns
from tfvis.corpus.scored import score
from tfvis.tables.columns import find_columns
from tfvis.tables.opening import read_table
from tfvis.tables.own import OwnTexts


def scored_file(model, texts):
    lines = ["id,text", *(f'{number},"{text}"' for number, text in enumerate(texts))]
    table = read_table("\n".join(lines).encode(), "mine.csv")
    return score(model, OwnTexts.of(table, find_columns(table, ["text"])))


def test_patterns_and_offsets_on_a_model_with_set_weights(known_model):
    scored = scored_file(known_model, ["it is not so good", "", "it is GOOD", "zzz is good"])
    patterns = relied_patterns(known_model, scored)
    columns = ["label", "pattern", "gapped", "rows"]
    assert patterns[columns].to_numpy().tolist() == [
        ["positive", "good", False, [0, 2, 3]],
        ["negative", "not … good", True, [0]],
    ]
    assert patterns["effect"].tolist() == pytest.approx([6, 5], abs=1e-3)
    assert offset_dependence(known_model, scored)["probability_lost"].idxmax() == 0


def test_a_pattern_is_the_sum_of_its_rows_reasons(any_model, texts):
    patterns = relied_patterns(any_model, scored_file(any_model, texts))
    expected = {}
    for text in texts:
        for reason in any_model.trace(text).reasons().itertuples():
            if reason.tokens:
                key = reason.towards, reason.pattern
                expected[key] = expected.get(key, 0) + abs(reason.effect)
    found = patterns.set_index(["label", "pattern"])["effect"].to_dict()
    assert found == pytest.approx(expected, abs=1e-3)
