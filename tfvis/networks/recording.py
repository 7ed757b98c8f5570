"""The one place where a forward pass becomes a record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from tfvis.networks.architectures import Network, Pass
from tfvis.networks.batches import all_logits, inference_batches, pad_rows
from tfvis.networks.layer import BankPass
from tfvis.networks.record import (
    WORDS,
    ConvRecord,
    Edit,
    Intervention,
    PoolRecord,
    Record,
    chunk_spans,
    contrast_of,
    token_spans,
)
from tfvis.nn.pooling import PoolTrace, TransformableMaxPool1d
from tfvis.text.vocabulary import UNKNOWN


def record_batches(
    network: Network, texts: Sequence[list[int]], change: Intervention
) -> Iterator[Record]:
    """Runs the texts, or their edits, in batches of like length. A `Rerun` lacks only `change`."""
    edits = change.deleted or change.unknown or [Edit(row, ()) for row in range(len(texts))]
    for batch in inference_batches([len(texts[edit.row]) for edit in edits]):
        chosen = [edits[number] for number in batch]
        edited = [_edited(texts[edit.row], edit.tokens, bool(change.deleted)) for edit in chosen]
        if change.deleted:
            logits = all_logits(network, edited, replace(change, ledger=False)).double().numpy()
            yield Record(np.array([len(text) for text in edited]), logits, rows=batch)
        else:
            contrast = np.array([edit.contrast for edit in chosen]) if change.unknown else None
            yield replace(_record(network, edited, change, contrast), rows=batch)


def _edited(text: list[int], tokens: Sequence[int], deleted: bool) -> list[int]:
    text = text.copy()
    for token in sorted(tokens, reverse=True):
        text[token : token + 1] = [] if deleted else [UNKNOWN]
    return text


def _record(
    network: Network, texts: Sequence[list[int]], change: Intervention, contrast: np.ndarray | None
) -> Record:
    # A ledger needs gradients, whatever mode the caller is in.
    with torch.inference_mode(False), torch.set_grad_enabled(change.ledger):
        rows, lengths = pad_rows(texts, torch.device("cpu"))
        result: Pass = network(rows, lengths, change)
        logits, has_band = _array(result.logits).astype(float), network.config.neutral
        contrast = contrast_of(logits, change, has_band) if contrast is None else contrast
        if change.ledger:  # Each activation starts a new graph, so only the last get a gradient.
            activations = [bank.activation for banks in result.convs.values() for bank in banks]
            (result.logits * torch.from_numpy(contrast)).sum().backward(inputs=activations)
    record = Record(lengths.numpy(), logits, contrast=contrast, has_band=has_band)
    spans: dict[str, np.ndarray | None] = {WORDS: token_spans(rows.shape[1])}  # of each output
    for name, banks in result.convs.items():
        source = network.SOURCES.get(name, WORDS)
        conv = conv_record(banks, source, spans[source])
        votes = None if conv.gradient is None else _array(network.votes())
        record.convs[name], spans[name] = replace(conv, votes=votes), chunk_spans(conv, 1)
        for pool, layer in network.pools.items():
            if network.SOURCES[pool] == name:
                record.pools[pool] = _pool_record(layer, result.pools[pool], name, conv.filters)
                spans[pool] = chunk_spans(conv, layer.kernel_size)
    return record


@torch.no_grad()
def conv_record(banks: list[BankPass], source: str | None, spans: np.ndarray | None) -> ConvRecord:
    """Joins the banks of different widths, lined up by where their centre taps stand."""
    layouts = [bank.conv.read_layout for bank in banks]
    own_positions = [
        layout.first_position + layout.stride * np.arange(bank.activation.shape[-1])
        for layout, bank in zip(layouts, banks, strict=True)
    ]
    positions = np.unique(np.concatenate(own_positions))
    projections = [bank.conv.projections(bank.trace) for bank in banks]
    tables, (texts, inputs) = projections[0].shape[:-4].numel(), projections[0].shape[-4:-2]
    filters = sum(bank.conv.out_channels for bank in banks)
    outputs, taps = len(positions), max(layout.width for layout in layouts)
    zeros = partial(np.zeros, dtype=np.float32)
    record = ConvRecord(
        source=source,
        spans=spans,
        kind=np.full((filters, taps), "", dtype="U7"),
        spacing=np.zeros((filters, taps), int),
        weight=zeros((filters, taps, banks[0].conv.kernel.shape[1])),
        bias=zeros(filters),
        positions=positions,
        scores=zeros((tables, texts, inputs, taps, filters)),
        offsets=zeros((texts, outputs, taps, filters)),
        sums=np.full((tables, texts, outputs, filters), -np.inf, np.float32),
        activation=zeros((texts, outputs, filters)),
        gradient=None if banks[0].activation.grad is None else zeros((texts, outputs, filters)),
    )
    for bank, own_places, projected in zip(banks, own_positions, projections, strict=True):
        conv, trace, layout = bank.conv, bank.trace, bank.conv.layout
        first, start, width = bank.first_filter, positions.searchsorted(own_places[0]), layout.width
        own, places = slice(first, first + conv.out_channels), slice(start, start + len(own_places))
        record.kind[own, :width] = "fixed"
        record.kind[own][: conv.transformable, layout.dynamic] = "dynamic"
        record.kind[own][: conv.transformable, layout.static] = "static"
        record.spacing[own, :width] = (np.arange(width) - layout.centre) * layout.dilation
        record.weight[own, :width] = _array(conv.kernel.mT)
        record.bias[own] = 0 if conv.bias is None else _array(conv.bias)
        record.scores[..., :width, own] = _array(projected)
        record.offsets[:, places, :width, own] = _array(trace.offsets.permute(0, 3, 2, 1))
        record.sums[:, :, places, own] = _array(trace.output.mT)
        if trace.lengths is not None:
            past_end = np.arange(len(own_places)) >= _array(trace.lengths)[:, None]
            record.sums[:, :, places, own][:, past_end] = -np.inf
        record.activation[:, places, own] = _array(bank.activation.mT)
        if record.gradient is not None and bank.activation.grad is not None:
            record.gradient[:, places, own] = _array(bank.activation.grad.mT)
    return record


def _pool_record(
    pool: TransformableMaxPool1d, trace: PoolTrace, source: str, filters: int
) -> PoolRecord:
    kind = np.full(pool.kernel_size, "fixed", dtype="U7")
    if pool.predictor is not None:
        kind[pool.static], kind[pool.dynamic] = "static", "dynamic"
    offsets, samples = (_array(each.permute(0, 2, 3, 1)) for each in (trace.offsets, trace.samples))
    assert trace.lengths is not None
    # A moved sample can read the text from a chunk past its end, which the next layer never sees.
    inside = np.arange(samples.shape[1]) < _array(trace.lengths)[:, None]
    samples = np.where(inside[..., None, None], samples, 0)
    return PoolRecord(source, filters // pool.channels, kind, offsets, samples)


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().to("cpu", torch.float32).numpy()
