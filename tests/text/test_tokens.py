import random

import pytest

from tfvis import TfvisError
from tfvis.text.markdown import literal
from tfvis.text.tokens import MAX_TOKENS, TOKENIZERS


@pytest.mark.parametrize(
    ("spellings", "tokens"),
    [
        (["can't", "ca n't", "CAN’T", "\u00a0can't\t"], ["ca", "n't"]),
        (["It's", "it 's", "it’s"], ["it", "'s"]),
        (['"good"', "“good”", "`` good ''"], ['"', "good", '"']),
        (["(ok)", "-LRB- ok -RRB-", "（ｏｋ）"], ["(", "ok", ")"]),
        (["caf\u00e9", "cafe\u0301"], ["café"]),
        (["so… bad", "so ... bad"], ["so", "...", "bad"]),
        (["$5 and $1,000.50"], ["$", "5", "and", "$", "1,000.50"]),
        (["👩‍👩‍👧!"], ["👩‍👩‍👧", "!"]),
        (["", " \n\u200b"], []),
    ],
)
def test_spellings_share_their_tokens(spellings, tokens):
    assert [TOKENIZERS[1].split(text) for text in spellings] == [tokens] * len(spellings)


def test_tokens_point_at_the_words_as_typed():
    text = "Straße ﬁlm  ISN’T <b>"
    typed = [text[token.start : token.end] for token in TOKENIZERS[1].locate(text)]
    assert typed == ["Straße", "ﬁlm", "IS", "N’T", "<", "b", ">"]


def test_no_visible_character_is_lost():
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices("ab N't'sé漢😀.-$1 \n", k=chance.randrange(20)))
        typed = "".join(text[token.start : token.end] for token in TOKENIZERS[1].locate(text))
        assert typed == "".join(text.split())


def test_the_limit():
    assert len(TOKENIZERS[1].split("a " * MAX_TOKENS)) == MAX_TOKENS
    for text in ("a " * (MAX_TOKENS + 1), "a" * 10**7):
        with pytest.raises(TfvisError, match="limit"):
            TOKENIZERS[1].split(text)


def test_markdown_is_escaped():
    assert literal("$5 *a*\n<b>") == r"\$5 \*a\* \<b\>"
    assert ":smile" not in literal(":smile:")
