import json

import pytest

from tfvis.text.tokens import TOKENIZERS
from tfvis.text.vocabulary import Vocabulary


@pytest.fixture(scope="session")
def shipped_words(root):
    path = root / "checkpoints/sentiment-tf-mccnn/vocabulary.json"
    return Vocabulary(json.loads(path.read_text("utf-8")))


@pytest.fixture(scope="session")
def speller(shipped_words):
    return TOKENIZERS[3].with_words(shipped_words)
