"""How few reasons, and how few filters, a model's answers rest on."""

from collections.abc import Sequence

import numpy as np

from tfvis.corpus.readings import read_batches
from tfvis.explain.ledger import filter_effects
from tfvis.networks.checkpoint.atlas_file import MATTERS_IN, STRONG_EFFECT
from tfvis.networks.checkpoint.contents import Checkpoint


def readability(model: Checkpoint, texts: Sequence[str]) -> dict[str, float]:
    """Shares are percentages of the sum of a text's |effects|, for texts that have any.

    top_three_reasons     their share, as a mean over texts
    most_active_filter    the share of conv1's max-activating filter, as a median
    filters_that_matter   how many of conv1's reach an effect of 0.5 in 1% of texts
    """
    top_three, sizes, most_active = [], [], []
    for batch in read_batches(model, texts, ledger=True):
        sizes.append(np.abs(filter_effects(batch.record)["conv1"]))
        most_active.append(batch.record.convs["conv1"].activation.max(1).argmax(1))
        for reasons in batch.reasons:
            effects = sorted((abs(reason.effect) for reason in reasons), reverse=True)
            if any(effects):
                top_three.append(sum(effects[:3]) / sum(effects))
    size, drawn = np.concatenate(sizes), np.concatenate(most_active)
    fired = size.any(1)
    share = size[fired, drawn[fired]] / size[fired].sum(1)
    return {
        "top_three_reasons": round(100 * float(np.mean(top_three)), 1),
        "most_active_filter": round(100 * float(np.median(share)), 1),
        "filters_that_matter": int(((size >= STRONG_EFFECT).mean(0) >= MATTERS_IN).sum()),
    }
