import html
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
    for tokenizer in TOKENIZERS.values():
        assert [tokenizer.split(text) for text in spellings] == [tokens] * len(spellings)


@pytest.mark.parametrize(
    ("spellings", "tokens"),
    [
        (["isn&#39;t", "isn&#x27;t", "isn&rsquo;t", "isn&amp;#39;t"], ["is", "n't"]),
        (["isn 't", "isn' t", "ISN ’ T", "isn &apos;t"], ["is", "n't"]),
        (["in 'the' end"], ["in", "'", "the", "'", "end"]),
        (["so<br />bad", "so<BR><br/>bad", "so&nbsp;bad"], ["so", "bad"]),
        (["R&amp;B &notes;", "R&B &notes;"], ["r", "&", "b", "&", "notes", ";"]),
        (["不好看isn't好", "不 好 看 isn't 好"], ["不", "好", "看", "is", "n't", "好"]),
        (["ダメだ", "ﾀﾞﾒだ"], ["ダ", "メ", "だ"]),
        (["ไม่ดี"], ["ไ", "ม่", "ดี"]),
        (["좋은 영화"], ["좋은", "영화"]),
        (["👍❤", "👍🏽❤️", "&#128077;&#x2764;"], ["👍", "❤"]),
        ([":) :(", ":-)) :-("], ["🙂", "🙁"]),
    ],
)
def test_the_second_tokenizer_reads_exports_and_unspaced_scripts(spellings, tokens):
    assert [TOKENIZERS[2].split(text) for text in spellings] == [tokens] * len(spellings)


def test_the_first_tokenizer_never_changes():
    tokens = "isn & # 39 ; t isn ' t < br / > 不好看 : )"
    assert TOKENIZERS[1].split("isn&#39;t isn 't<br />不好看 :)") == tokens.split()


@given(st.text("ab N't\"é<>&漢😀.-1 "))
def test_escaping_a_text_changes_no_token(text):
    assert TOKENIZERS[2].split(html.escape(text)) == TOKENIZERS[2].split(text)


def test_rewritten_tokens_point_at_the_words_as_typed():
    text = "Caf&eacute; isn&#39;t<br />好看, wasn 't 👍🏽"
    typed = [text[token.start : token.end] for token in TOKENIZERS[2].locate(text)]
    assert typed == ["Caf&eacute;", "is", "n&#39;t", "好", "看", ",", "was", "n 't", "👍🏽"]


def test_tokens_point_at_the_words_as_typed():
    text = "Straße ﬁlm  ISN’T <b>"
    typed = [text[token.start : token.end] for token in TOKENIZERS[1].locate(text)]
    assert typed == ["Straße", "ﬁlm", "IS", "N’T", "<", "b", ">"]


@given(st.sampled_from(list(TOKENIZERS.values())), st.text("ab N't'sé漢😀.-$1:)& \n"))
def test_no_visible_character_is_lost(tokenizer, text):
    typed = "".join(text[token.start : token.end] for token in tokenizer.locate(text))
    assert typed.replace(" ", "") == "".join(text.split())


def test_a_tokenizer_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(TOKENIZERS[2])).split("isn&#39;t :)") == ["is", "n't", "🙂"]


def test_the_limit():
    assert len(TOKENIZERS[1].split("a " * MAX_TOKENS)) == MAX_TOKENS
    for text in ("a " * (MAX_TOKENS + 1), "a" * 10**7):
        with pytest.raises(TfvisError, match="limit"):
            TOKENIZERS[1].split(text)


def test_markdown_is_escaped():
    assert literal("$5 *a*\n<b>") == r"\$5 \*a\* \<b\>"
    assert ":smile" not in literal(":smile:")
