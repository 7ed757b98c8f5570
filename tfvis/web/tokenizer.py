"""What the JavaScript needs to read a text as Python does."""

import html
from html.entities import html5
from typing import Any

from tfvis.text import ignoring, rewrites, tokens
from tfvis.text.negators import NEGATORS
from tfvis.text.private import PLACEHOLDER
from tfvis.text.spelling import guesses, speller
from tfvis.text.spelling.lists import ENGLISH, FOREIGN
from tfvis.text.tokens import Tokenizer


def text_rules() -> dict[str, Any]:
    """The same for every model. text/rules.js names the same fields."""
    letters = map(chr, range(0x10000))
    return {
        "maxTokens": tokens.MAX_TOKENS,
        "maxCharacters": tokens.MAX_CHARACTERS,
        "foldings": {c: c.casefold() for c in letters if c.casefold() != c.lower()},
        "entities": {name: meaning for name, meaning in html5.items() if name.endswith(";")},
        # From U+00A0 on, a number simply means its character.
        "lowEntities": [html.unescape(f"&#{number};") for number in range(0xA0)],
        "hidden": PLACEHOLDER,
        "noAmount": rewrites.NO_AMOUNT,
        "longestGap": ignoring.LONGEST_GAP,
        "sentenceEnds": sorted(ignoring.SENTENCE_ENDS),
        "opening": ignoring.OPENING,
        "closing": ignoring.CLOSING,
        "stopping": ignoring.STOPPING,
        "negators": sorted(NEGATORS),
        "shortestSlip": guesses.SHORTEST_SLIP,
        "longestSlip": guesses.LONGEST_SLIP,
        "mostStretches": guesses.MOST_STRETCHES,
        "oppositePrefixes": guesses.OPPOSITE_PREFIXES,
        "coiningPrefixes": guesses.COINING_PREFIXES,
        "coiningSuffixes": guesses.COINING_SUFFIXES,
        "shortestStem": guesses.SHORTEST_STEM,
        "longestWord": speller.LONGEST_WORD,
        "longestAcronym": speller.LONGEST_ACRONYM,
        "foreignShare": speller.FOREIGN_SHARE,
        "sentenceBreaks": sorted(speller.SENTENCE_BREAKS),
        "titles": sorted(speller.TITLES),
        "smallWords": sorted(speller.SMALL_WORDS),
        "address": speller.ADDRESS,
    }


def described_tokenizer(tokenizer: Tokenizer) -> dict[str, Any]:
    """For `new Tokenizer` in model/tokens.js. It says nothing of the vocabulary."""
    lists = {"english": ENGLISH, "foreign": FOREIGN} if tokenizer.speller else {}
    return {
        "version": tokenizer.version,
        "phrases": tokenizer.phrases.phrases if tokenizer.phrases else [],
        "lists": {name: " ".join(["", *each.words, ""]) for name, each in lists.items()} or None,
    }
