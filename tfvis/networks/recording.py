"""The one place where a forward pass becomes a record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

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
from tfvis.nn.convolution import ConvTrace, TransformableConv1d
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


def _tap_kinds(conv: TransformableConv1d) -> np.ndarray:
    """(filters, taps)"""
    kinds = np.full((conv.out_channels, conv.layout.width), "fixed", dtype="U7")
    kinds[: conv.transformable] = "dynamic"
    kinds[: conv.transformable, conv.layout.static] = "static"
    return kinds


def _record(
    network: Network, texts: Sequence[list[int]], change: Intervention, contrast: np.ndarray | None
) -> Record:
    # A ledger needs gradients, whatever mode the caller is in.
    with torch.inference_mode(False), torch.set_grad_enabled(change.ledger):
        rows, lengths = pad_rows(texts, torch.device("cpu"))
        result: Pass = network(rows, lengths, change)
        logits, has_band = _array(result.logits).astype(float), network.config.neutral
        contrast = contrast_of(logits, change, has_band) if contrast is None else contrast
        gradients = _gradients(result, contrast) if change.ledger else {}
    record = Record(lengths.numpy(), logits, contrast=contrast, has_band=has_band)
    for name, banks in result.convs.items():
        source = network.SOURCES.get(name, WORDS)
        spans = token_spans(rows.shape[1]) if source == WORDS else _spans_after(record, source)
        conv = conv_record(banks, source, spans, gradients.get(name))
        votes = _array(network.votes()) if gradients.get(name) else None
        record.convs[name] = replace(conv, votes=votes)
        for pool, trace in result.pools.items():
            if network.SOURCES[pool] == name:
                folded = record.convs[name].filters // trace.input.shape[1]
                record.pools[pool] = _pool_record(network.pools[pool], trace, name, folded)
    return record


def _gradients(result: Pass, contrast: np.ndarray) -> dict[str, list[Tensor]]:
    """By layer and bank. Each activation starts a new graph, so only the last layers get one."""
    (result.logits * torch.from_numpy(contrast)).sum().backward(
        inputs=[bank.activation for banks in result.convs.values() for bank in banks]
    )
    return {
        name: [bank.activation.grad for bank in banks if bank.activation.grad is not None]
        for name, banks in result.convs.items()
    }


def _spans_after(record: Record, source: str) -> np.ndarray | None:
    if source in record.pools:
        pool = record.pools[source]
        return chunk_spans(record.convs[pool.source], len(pool.kind))
    return chunk_spans(record.convs[source], 1)


@torch.no_grad()
def conv_record(
    banks: list[BankPass],
    source: str | None,
    spans: np.ndarray | None,
    gradients: list[Tensor] | None = None,
) -> ConvRecord:
    """Joins the banks of different widths, lined up by where their centre taps stand."""
    layouts = [bank.conv.read_layout for bank in banks]
    step = layouts[0].stride
    own_positions = [
        layout.first_position + step * np.arange(bank.activation.shape[-1])
        for layout, bank in zip(layouts, banks, strict=True)
    ]
    positions = np.unique(np.concatenate(own_positions))
    projections = [bank.conv.projections(bank.trace) for bank in banks]
    tables, (texts, inputs) = projections[0].shape[:-4].numel(), projections[0].shape[-4:-2]
    filters = sum(bank.conv.out_channels for bank in banks)
    outputs, taps = len(positions), max(layout.width for layout in layouts)

    kind = np.full((filters, taps), "", dtype="U7")
    spacing = np.zeros((filters, taps), int)
    weight = np.zeros((filters, taps, banks[0].conv.kernel.shape[1]), np.float32)
    bias = np.zeros(filters, np.float32)
    scores = np.zeros((tables, texts, inputs, taps, filters), np.float32)
    offsets = np.zeros((texts, outputs, taps, filters), np.float32)
    sums = np.full((tables, texts, outputs, filters), -np.inf, np.float32)
    activation = np.zeros((texts, outputs, filters), np.float32)
    gradient = np.zeros_like(activation) if gradients else None
    for number, (bank, layout) in enumerate(zip(banks, layouts, strict=True)):
        conv, trace, width = bank.conv, bank.trace, layout.width
        own = slice(bank.first_filter, bank.first_filter + conv.out_channels)
        start = positions.searchsorted(layout.first_position)
        places = slice(start, start + len(own_positions[number]))
        kind[own, :width] = _tap_kinds(conv)
        spacing[own, :width] = (np.arange(width) - layout.centre) * layout.dilation
        weight[own, :width] = _array(conv.kernel.mT)
        if conv.bias is not None:
            bias[own] = _array(conv.bias)
        scores[..., :width, own] = _array(projections[number])
        offsets[:, places, :width, own] = _array(trace.offsets.permute(0, 3, 2, 1))
        sums[:, :, places, own] = _array(_within_text(trace).mT)
        activation[:, places, own] = _array(bank.activation.mT)
        if gradients and gradient is not None:
            gradient[:, places, own] = _array(gradients[number].mT)
    return ConvRecord(
        source=source,
        spans=spans,
        kind=kind,
        spacing=spacing,
        weight=weight,
        bias=bias,
        positions=positions,
        scores=scores,
        offsets=offsets,
        sums=sums,
        activation=activation,
        gradient=gradient,
    )


def _within_text(trace: ConvTrace) -> Tensor:
    """The output, with -inf past each text's end."""
    if trace.lengths is None:
        return trace.output
    past_end = torch.arange(trace.output.shape[-1]) >= trace.lengths.cpu()[:, None, None]
    return trace.output.cpu().masked_fill(past_end, -torch.inf)


def _pool_record(
    pool: TransformableMaxPool1d, trace: PoolTrace, source: str, folded: int
) -> PoolRecord:
    kind = np.full(pool.kernel_size, "fixed", dtype="U7")
    if pool.predictor is not None:
        kind[pool.static], kind[pool.dynamic] = "static", "dynamic"
    offsets, samples = (_array(each.permute(0, 2, 3, 1)) for each in (trace.offsets, trace.samples))
    assert trace.lengths is not None
    # A moved sample can read the text from a chunk past its end, which the next layer never sees.
    inside = np.arange(samples.shape[1]) < _array(trace.lengths)[:, None]
    samples = np.where(inside[..., None, None], samples, 0)
    return PoolRecord(source, folded, kind, _array(trace.input.mT), offsets, samples)


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().to("cpu", torch.float32).numpy()
