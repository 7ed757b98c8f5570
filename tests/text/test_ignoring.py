import pytest

from tfvis import TfvisError
from tfvis.text.tokens import TOKENIZERS

SIGNATURES = [
    " Sent from my phone",
    "\n\n-- \nSENT  from\nmy Phone.",
    " (sent from my phone)",
    " — Sent from my phone!",
    " *** Sent&nbsp;from my phone ***",
    " Sent from my phone. Sent from my phone.",
]


@pytest.mark.parametrize("text", ["My card is late", "Is it late?", "It is dissapointing.", ""])
@pytest.mark.parametrize("phrase", ["sent from my phone", "-- Sent from my phone.", "sent … phone"])
def test_a_signature_leaves_no_trace(speller, text, phrase):
    ignoring = speller.ignoring([phrase])
    for signature in SIGNATURES:
        assert ignoring.locate(text + signature) == speller.locate(text)
        assert ignoring.split(text + signature) == speller.split(text)


@pytest.mark.parametrize(
    ("phrases", "text", "left"),
    [
        (["my phone"], "I lost my phone. My phones broke", "i lost . my phones broke"),
        (["dear team"], "Dear team, it broke", "it broke"),
        (["a b", "b c"], "x a b c y", "x y"),
        (["can't say"], "I CAN’T say why", "i why"),
        (["sent ... phone"], "sent phone x phone", "x phone"),
        (["sent … phone"], "I sent it. My phone broke", "i sent it . my phone broke"),
        (["a … z"], "a 1 2 3 4 5 6 7 8 9 10 z x", "x"),
        (["a … z"], "a 1 2 3 4 5 6 7 8 9 10 11 z", "a 1 2 3 4 5 6 7 8 9 10 11 z"),
        (["!"], "good! bad", "good bad"),
    ],
)
def test_what_a_phrase_takes(phrases, text, left):
    for tokenizer in TOKENIZERS.values():
        assert tokenizer.ignoring(phrases).split(text) == left.split()


def test_what_is_left_points_into_the_text_as_typed():
    text = "Dear Team: Caf&eacute; dear team is SHUT"
    tokens = TOKENIZERS[3].ignoring("dear team").locate(text)
    assert [text[token.start : token.end] for token in tokens] == ["Caf&eacute;", "is", "SHUT"]


def test_phrases_add_up_and_survive_binding(shipped_words):
    tokenizer = TOKENIZERS[3].ignoring(["a  b"]).with_words(shipped_words).ignoring(["c", "a b"])
    assert tokenizer.ignored == ("a b", "c")
    assert tokenizer.split("a b c terribel") == ["terrible"]


@pytest.mark.parametrize("phrase", ["", " \n", "…", None, 3])
def test_a_phrase_needs_a_word(phrase):
    with pytest.raises(TfvisError, match="phrase to ignore"):
        TOKENIZERS[3].ignoring([phrase])
