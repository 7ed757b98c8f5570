"""Static word vectors, made by passing each word alone through a sentence encoder."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import safetensors.torch
import torch
from torch import Tensor
from tqdm import tqdm

from tfvis.files import cache_folder, write_file
from tfvis.text.tokens import TOKENIZERS, is_word
from tfvis.text.vectors import WordVectors
from tfvis.text.vocabulary import RESERVED

_EVERYDAY_WORDS = 18_000
_BATCH = 256
_ANCHORS = 2_000
_split = TOKENIZERS[1].split  # fixed, so that a recipe always chooses the same words


def choose_words(texts: Iterable[str], reviews: Iterable[str], size: int) -> list[str]:
    """Everyday English, then every word of `texts`, then the commonest words of `reviews`."""
    from wordfreq import top_n_list

    everyday = (form for entry in top_n_list("en", _EVERYDAY_WORDS) for form in _split(entry))
    words = dict.fromkeys(form for form in everyday if form.isascii() and is_word(form))
    for source in (texts, reviews):
        counts = Counter(form for text in source for form in _split(text))
        words |= dict.fromkeys(form for form, _ in counts.most_common())
    return list(islice(words, size))


def extend_vectors(known: WordVectors, spellings: dict[str, str], encoder: str) -> WordVectors:
    """Adds a vector for each new word, made from the text that spells it for the encoder.

    `known` must be this encoder's vectors, standardised. That is an affine map, so a sample of the
    known words recovers it.
    """
    present = set(known.words)
    new = {word: text for word, text in spellings.items() if word not in present}
    anchors = slice(len(RESERVED), None, max(1, len(known.words) // _ANCHORS))
    old_raw, new_raw = (
        torch.nn.functional.pad(encode_words(texts, encoder).double(), (0, 1), value=1)
        for texts in (known.words[anchors], list(new.values()))
    )
    affine = torch.linalg.pinv(old_raw, rtol=1e-5) @ known.vectors[anchors].double()
    vectors = torch.cat([known.vectors, (new_raw @ affine).float()])
    return WordVectors([*known.words, *new], vectors)


def encode_words(words: list[str], encoder: str) -> Tensor:
    """The encoder's unit-length vector for each word, cached."""
    key = hashlib.sha256(json.dumps([encoder, words]).encode()).hexdigest()
    path = cache_folder("vectors") / f"{key}.safetensors"
    if not path.exists():
        write_file(
            path, safetensors.torch.save({"vectors": _encode(words, encoder)}), overwrite=True
        )
    return safetensors.torch.load_file(path)["vectors"]


@torch.inference_mode()
def _encode(words: list[str], encoder: str) -> Tensor:
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModel.from_pretrained(encoder).float().eval()
    lengths = torch.tensor([len(ids) for ids in tokenizer(words)["input_ids"]])
    vectors = torch.empty(len(words), model.config.hidden_size)
    for rows in tqdm(lengths.argsort(stable=True).split(_BATCH), "Word vectors", leave=False):
        batch = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
        states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
        vectors[rows] = torch.nn.functional.normalize(states.sum(1))
    return vectors
