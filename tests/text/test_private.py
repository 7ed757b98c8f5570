import pytest

from tfvis.text.private import PLACEHOLDER, learnable_words, private_spans
from tfvis.text.tokens import TOKENIZERS


def without_private(text):
    for start, end in reversed(private_spans(text)):
        text = text[:start] + PLACEHOLDER + text[end:]
    return text


@pytest.mark.parametrize(
    "private",
    [
        "jane.doe@example.com",
        "Jane.O'Doe+shop@mail.example.co.uk",
        "jane&#64;example.com",
        "jane [at] example [dot] com",
        "josé@bücher.example",
        "https://example.com/a_b?c=d&e=f#g",
        "www.example.com/x",
        "example.org",
        "Example.Com",
        "example.co.uk",
        "example.museum/jane",
        "example.org?user=jane",
        "192.0.2.1",
        "555-867-5309",
        "555.867.5309",
        "555–867–5309",
        "+44 20 7946 0958",
        "+1 (555) 867-5309",
        "(555) 867 5309",
        "01 23 45 67 89",
        "５５５８６７５３０９",
        "4111 1111 1111 1111",
        "4111,1111,1111,1111",
        "415 / 555 / 0199",
        "ORD-2024-889231",
        "AB123456CD",
        "550e8400-e29b-41d4-a716-446655440000",
    ],
)
def test_it_is_found_whole_and_no_part_is_learned(private):
    text = f"Café: use {private}, please."
    assert [text[start:end] for start, end in private_spans(text)] == [private]
    assert without_private(text) == f"Café: use {PLACEHOLDER}, please."
    for tokenizer in TOKENIZERS.values():
        for each in (text, without_private(text)):
            assert learnable_words(each, tokenizer) == ["café", ":", "use", ",", "please", "."]


@pytest.mark.parametrize(
    "text",
    [
        "In 2019 it cost $1,299.99, or 3.5 times more, e.g. in the U.S.",
        "It came late.It was 10/10 and/or good.the end @ 5 pm, 24/7",
        "",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert without_private(text) == text


def test_no_token_with_a_digit_is_learned():
    for tokenizer in TOKENIZERS.values():
        assert learnable_words("Room 12b at 9.30 for x٣ nights", tokenizer) == [
            "room",
            "at",
            "for",
            "nights",
        ]


def test_learnable_words_are_neither_corrected_nor_ignored_ones(speller):
    assert learnable_words("terribel, regards", speller.ignoring("regards")) == ["terribel"]
