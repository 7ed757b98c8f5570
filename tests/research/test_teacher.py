"""The teacher's file, and the text that the rules make of it."""

import re
import shutil

import pytest
from click.testing import CliRunner

from tfvis import TfvisError
from tfvis.research import probes, teacher
from tfvis.research.rules import Rules


def test_a_tiny_encoder_makes_the_file(small_data, tmp_path):
    transformers = pytest.importorskip("transformers")
    words = "[PAD] [UNK] [CLS] [SEP] [MASK] the is great awful".split()
    encoder, data = tmp_path / "encoder", tmp_path / "data"
    transformers.BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(encoder)
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.BertConfig(vocab_size=len(words), hidden_size=8, **sizes)
    transformers.BertModel(config).save_pretrained(encoder)
    shutil.copytree(small_data, data, ignore=shutil.ignore_patterns("teacher"))
    with pytest.raises(TfvisError, match=r"python -m tfvis\.research\.teacher"):
        teacher.read_answers(data)

    arguments = ["--encoder", str(encoder), "--data-dir", str(data), "--device", "cpu"]
    assert CliRunner().invoke(teacher.main, arguments, catch_exceptions=False).exit_code == 0
    answers = teacher.read_answers(data)
    assert list(answers) == ["source", "edit", "text", "side", "neutral"]
    assert set(answers["edit"]) == {"real", "crop", "drop", "deny", "swap", "rare"}
    real = answers.query("edit == 'real'")["text"]
    assert real.str.endswith("now").any()
    dev = (data / "goemotions/dev.tsv").read_text()
    assert not any(f"{text}\t" in dev for text in real[real.str.endswith("today")])
    with pytest.raises(TfvisError, match="exists"):
        CliRunner().invoke(teacher.main, arguments, catch_exceptions=False)


def test_each_answer_stays_with_its_text():
    import torch

    texts = [("x" * (n * 7 % 31)) for n in range(1200)]
    answers = teacher.read_all(lambda some: torch.tensor([len(text) for text in some]), texts)
    assert answers.tolist() == list(map(len, texts))


@pytest.fixture(scope="module")
def ruled(small_data):
    return Rules(teacher.read_answers(small_data)).write(seed=0, count=5000)


def test_a_denial_turns_a_side_round_and_an_aside_keeps_it(ruled):
    frame = r"^(?:the soup|the room) is( not)?(?:, [a-z ]+,)? (?:very )?(great|awful)[.!]?$"
    found = ruled.join(ruled["text"].str.extract(frame)).dropna(subset=1)
    assert found["text"].str.contains(" not, ").any()
    assert ((found["side"] > 0) == ((found[1] == "great") == found[0].isna())).all()


def test_who_someone_is_has_no_side(ruled):
    people = ruled[ruled["text"].str.contains(r"\b(?:deaf|gay|muslim|blind|elderly)\b")]
    assert len(people)
    assert (people["side"] == 0).all()


def test_the_rules_use_none_of_the_probes_words(small_data):
    answers = teacher.read_answers(small_data)
    tempting = {"great": "superb", "awful": "tedious", "in the end": "on the whole"}
    answers["text"] = answers["text"].replace(tempting, regex=True)
    words = set(re.findall(r"\w+", " ".join(Rules(answers).write(0, 2000)["text"])))
    assert "nice" in words
    assert words.isdisjoint({"whole", *probes.REPORTED.good, *probes.REPORTED.bad})
    assert words.isdisjoint({*probes.NOUNS[0], *probes.TUNING.people, *probes.REPORTED.people})


def test_a_scope_pair_has_the_same_words_and_opposite_answers():
    rows = probes.scope_sentences()
    words = rows["text"].map(lambda text: sorted(re.findall(r"\w+", text))).tolist()
    assert words[::2] == words[1::2]
    assert (rows["positive"][::2].to_numpy() != rows["positive"][1::2].to_numpy()).all()
