"""How few reasons, and how few filters, a model's answers rest on."""

from collections.abc import Sequence

from tfvis.model import Model
from tfvis.networks.checkpoint.atlas_file import MATTERS_IN, STRONG_EFFECT


def readability(model: Model, texts: Sequence[str]) -> dict[str, float]:
    """Shares are percentages of the sum of a text's |effects|, for texts that have any.

    top_three_reasons     their share, as a mean over texts
    most_active_filter    the share of conv1's max-activating filter, as a median
    filters_that_matter   how many of conv1's reach an effect of 0.5 in 1% of texts
    """
    reasons, firings = model.reasons(texts), model.firings(texts)
    sizes = reasons["effect"].abs().groupby(reasons["row"])
    top_three = sizes.head(3).groupby(reasons["row"]).sum() / sizes.sum()
    filters = firings.groupby(["row", "filter"], as_index=False).agg(
        effect=("effect", "sum"), activation=("activation", "max")
    )
    filters["effect"] = filters["effect"].abs()
    by_text = filters.sort_values("activation").groupby("row")["effect"]
    strong = filters["filter"][filters["effect"] >= STRONG_EFFECT].value_counts()
    return {
        "top_three_reasons": round(100 * float(top_three.mean()), 1),
        "most_active_filter": round(100 * float((by_text.last() / by_text.sum()).median()), 1),
        "filters_that_matter": int((strong >= MATTERS_IN * len(texts)).sum()),
    }
