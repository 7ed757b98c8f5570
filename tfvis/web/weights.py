"""An MCCNN and its tokenizer, as the page's JavaScript reads them: see model/unpack.js."""

from collections.abc import Sequence
from html import unescape
from html.entities import html5
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from tfvis.charts import class_colour
from tfvis.model import Model
from tfvis.networks.architectures import MCCNN
from tfvis.nn.convolution import TransformableConv1d
from tfvis.nn.predictors import Pointer, WindowPredictor
from tfvis.text.speller import ENGLISH, FOREIGN
from tfvis.text.tokens import Tokenizer
from tfvis.text.vocabulary import Vocabulary

_COARSE_STEPS = 76  # on each side of zero; a byte has room for more, but fewer compress better
_FINE_STEPS = 255
_COMMON_WORDS = 1000  # a vocabulary starts with its commonest
_RARE_WORDS_STEPS = 3


class Packed(NamedTuple):
    shared: dict[str, Any]  # by a model and its twin
    networks: list[dict[str, Any]]
    tables: dict[str, bytes]  # by the name of their block


def pack(models: Sequence[Model]) -> Packed:
    """Each model has two word tables, the fixed one first."""
    words = Vocabulary(word for model in models for word in model.vocabulary.words)
    networks, tables = [], []
    for model in models:
        network = cast(MCCNN, model.network)
        lacks = [word for word in words.words if word not in model.vocabulary]
        networks.append(_described(network) | {"lacks": lacks})
        rows = model.vocabulary.encode(words.words)
        tables += [table.weight.detach()[rows] for table in (network.pretrained, network.words)]
    labels = models[0].labels
    shared = {
        "labels": labels,
        "colours": [class_colour(labels, label) for label in labels],
        "tokenizer": described_tokenizer(models[0].tokenizer),
        "ignore": models[0].ignore,
        "words": words.words,  # the first model's, then any that only its twin knows
    }
    return Packed(shared, networks, _packed(torch.stack(tables).numpy()))


def described_tokenizer(tokenizer: Tokenizer) -> dict[str, Any]:
    """For `new Tokenizer` in model/tokens.js. It says nothing of the vocabulary."""
    lists = {"english": ENGLISH, "foreign": FOREIGN} if tokenizer.speller else {}
    letters = map(chr, range(0x10000))
    return {
        "version": tokenizer.version,
        "phrases": tokenizer.phrases.phrases if tokenizer.phrases else [],
        "lists": {name: " ".join(["", *each.words, ""]) for name, each in lists.items()} or None,
        "tables": {
            "foldings": {c: c.casefold() for c in letters if c.casefold() != c.lower()},
            "entities": {name: meaning for name, meaning in html5.items() if name.endswith(";")},
            # From U+00A0 on, a number simply means its character.
            "lowEntities": [unescape(f"&#{number};") for number in range(0xA0)],
        },
    }


def _packed(tables: np.ndarray) -> dict[str, bytes]:
    """Each value as (coarse + fine / 255) × the word's scale.

    Two things make the bytes compress. A later table holds only its difference from the first,
    which is small, or for a twin's fixed table zero. And a rare word's fine bytes take few values.
    """
    largest = np.maximum(abs(tables[0]), abs(tables - tables[0]).max(0)).max(1, keepdims=True)
    scales = largest.clip(min=1e-12) / _COARSE_STEPS
    steps = np.full_like(scales, _RARE_WORDS_STEPS)
    steps[:_COMMON_WORDS] = _FINE_STEPS
    blocks, first = {"scales": scales.astype("<f4").tobytes()}, np.zeros_like(tables[0])
    for number, table in enumerate(tables / scales):
        if number == 2:  # The twin only draws a line in a small chart, so it may be rougher.
            steps[_COMMON_WORDS:] = 1
        coarse = (table - first).round()
        fine = ((table - first - coarse).clip(-0.499, 0.499) * steps).round() * (
            _FINE_STEPS // steps
        )
        blocks[f"coarse{number}"] = coarse.astype(np.int8).tobytes()
        blocks[f"fine{number}"] = fine.astype(np.int8).tobytes()
        if number == 0:
            first = coarse + fine / _FINE_STEPS
    return blocks


def _described(network: MCCNN) -> dict[str, Any]:
    """Everything but the word tables, a filter at a time."""
    votes = _numbers(network.votes())
    banks = []
    for first, conv in network.conv1.numbered_banks():
        filters = [
            {
                "bias": bias,
                "votes": votes[first + index],
                "taps": [_tap(conv, index, tap) for tap in range(conv.layout.width)],
            }
            for index, bias in enumerate(_numbers(conv.get_parameter("bias")))
        ]
        predictor = conv.predictor
        narrow = _numbers(predictor.projection) if isinstance(predictor, WindowPredictor) else []
        banks.append({"narrow": narrow, "filters": filters})
    return {
        "dimensions": network.words.embedding_dim,
        "reach": network.config.reach[0],
        "baseline": _numbers(network.logits_of(torch.zeros(1, len(votes)))[0]),
        "hasBand": network.config.neutral,
        "hasOffsets": network.config.has_offsets,
        "banks": banks,
    }


def _tap(conv: TransformableConv1d, index: int, tap: int) -> dict[str, Any]:
    layout = conv.layout
    reading = {"spacing": tap - layout.centre, "weight": _numbers(conv.weight[index, :, tap])}
    if index >= conv.transformable:
        return reading | {"kind": "fixed"}
    if tap in layout.static:
        offset = conv.static_offsets[index, layout.static.index(tap)].item()
        return reading | {"kind": "static", "offset": offset}
    return reading | {"kind": "dynamic"} | _predictor(conv, index, layout.dynamic.index(tap))


def _predictor(conv: TransformableConv1d, index: int, number: int) -> dict[str, Any]:
    """The part of it that moves one filter's dynamic tap, counted among the dynamic ones."""
    predictor = conv.predictor
    if isinstance(predictor, Pointer):
        key = _numbers(Pointer.KEY_SCALE * predictor.keys[number, index])
        return {"pointer": {"key": key, "odds": _numbers(predictor.prior[number, index].exp())}}
    assert predictor is not None
    channel = number * predictor.filters + index
    kernel = _numbers(predictor.kernel[channel].T.flatten())
    bias = predictor.shift[channel].item()
    return {"conv": {"kernel": kernel, "bias": bias}}


def _numbers(values: Tensor) -> list[Any]:
    """In the fewest digits that keep a float32."""
    return values.detach().numpy().astype(str).astype(float).tolist()
