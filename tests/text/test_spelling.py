import hashlib
import pickle
import random
from itertools import groupby
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from tfvis.text.speller import ENGLISH, FOREIGN, slips
from tfvis.text.tokens import TOKENIZERS
from tfvis.text.vocabulary import Vocabulary


def corrections(tokenizer, text):
    tokens = tokenizer.locate(text)
    assert tokenizer.split(text) == [token.read_as for token in tokens]
    return [token.read_as for token in tokens if token.read_as != token.form]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("amaaazing", "amazing"),
        ("it was Waaaay too gooooood, nooooooo", "way good no"),
        ("so dissapointing", "disappointing"),
        ("a terirble, xboring, orrible, wonderfol film", "terrible boring horrible wonderful"),
        ("Terribel. Excelent food!\nAwsome", "terrible excellent awesome"),
        ("Very Dissapointing for the Servcie", "disappointing service"),
        ("the food was TERRIBEL", "terrible"),
        ("I nevr liked it, nothng works", "never nothing"),
        ("le Carré's latest is a dissapointing book", "disappointing"),
    ],
)
def test_a_misspelt_word_is_read_as_the_word_that_was_meant(speller, text, meant):
    assert corrections(speller, text) == meant.split()


@pytest.mark.parametrize(
    "text",
    [
        "Pavel was there, and so was pavel",
        "Zomato and Priya were late",
        "we asked Mr. Terribel and then Graet about it",
        "the GRAT form, by TerriBel",
        "@terribel #terribel terribel@example.com www.example.com/terribel terribel.org",
        "gre4t 1000000 terribel2 terri_bel",
        "a tarn, a gneiss, a cattery and some dross",
        "hatless, unvaluable and nhappy",
        "nots zzzzzzz",
        "Le service était vraiment horrible et la chambre minuscule",
        "La comida estaba deliciosa y el servicio fue excelente",
        "Das Produkt ist leider kaputt und der Kundendienst katastrophal",
        "Excelente producto",
        "Bardzo dobry produkt, polecam serdecznie",
    ],
)
def test_names_numbers_rare_words_and_other_languages_stay_as_they_are(speller, text):
    assert corrections(speller, text) == []


def test_the_commonest_word_wins_and_a_users_own_words_count():
    words = ["blanket", "blankets", "chargeback"]
    first, second = (TOKENIZERS[3].with_words(Vocabulary(each)) for each in (words, words[::-1]))
    assert first.split("blanketz chargebak") == ["blanket", "chargeback"]
    assert second.split("blanketz chargebak") == ["blankets", "chargeback"]


def test_only_a_bound_third_tokenizer_corrects(speller, shipped_words):
    older = [TOKENIZERS[version].with_words(shipped_words) for version in (1, 2)]
    for tokenizer in (*older, TOKENIZERS[3], speller.with_words(None)):
        assert tokenizer.split("terribel") == ["terribel"]
    assert pickle.loads(pickle.dumps(speller)).split("terribel") == ["terrible"]


@given(st.text("abc", min_size=1, max_size=5), st.text("abc", min_size=1, max_size=5))
def test_a_slip_is_one_edit_or_a_misplaced_double(word, other):
    if OSA.distance(word, other) <= 1:
        assert other in slips(word)
    elif other in slips(word):  # the wrong letter doubled
        assert [letter for letter, _ in groupby(word)] == [letter for letter, _ in groupby(other)]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("I <3 it<333 &lt;3", "i ❤ it ❤ ❤"),
        ("</3", "💔"),
        ("in <3 days, 2<3, <30, <3.5", "in < 3 days , 2 < 3 , < 30 , < 3.5"),
        ("it doens't, did't and isn't", "it does n't , did n't and is n't"),
    ],
)
def test_hearts_and_hasty_denials(speller, text, read):
    assert speller.split(text) == read.split()


def test_it_remembers_only_so_many_guesses(shipped_words, monkeypatch):
    monkeypatch.setattr("tfvis.text.speller._REMEMBERED", 10)
    tokenizer, chance = TOKENIZERS[3].with_words(shipped_words), random.Random(0)
    tokenizer.split(" ".join("".join(chance.choices(ascii_lowercase, k=9)) for _ in range(50)))
    assert 0 < len(tokenizer.speller._guesses) <= 10


@pytest.mark.parametrize(
    ("listed", "digest"), [(ENGLISH, "d86f54c098c4"), (FOREIGN, "7893492655ce")]
)
def test_the_word_lists_never_change(listed, digest):
    assert listed.words == sorted(listed.words)
    assert hashlib.sha256(" ".join(listed.words).encode()).hexdigest().startswith(digest)
