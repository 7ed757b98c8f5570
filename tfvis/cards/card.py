"""A model's card, written from what its checkpoint records."""

import re
from collections.abc import Callable

from tfvis.cards import sentiment, shipped
from tfvis.model import Model
from tfvis.text.markdown import literal


def card(model: Model) -> str:
    """Markdown."""
    if not (model.recipe or model.metrics):
        return f"{_network(model)}\n\nThis checkpoint records no recipe or figures."
    sections = (_description, _facts, *shipped.SECTIONS, *sentiment.SECTIONS, _weakest_class)
    return "\n\n".join(filter(None, (_if_recorded(section, model) for section in sections)))


def held_out_summary(model: Model) -> str:
    """Plain text, with no words of the user's in it."""
    parts = [_if_recorded(part, model) for part in (_accuracy, _offsets_off)]
    return " ".join(filter(None, parts)) or "No accuracy is recorded."


def _if_recorded(part: Callable[[Model], str], model: Model) -> str:
    """A recipe and metrics are mere records. Where one lacks something, the card says less."""
    try:
        return part(model)
    except (LookupError, TypeError, ValueError, AttributeError):
        return ""


def _description(model: Model) -> str:
    """Left readable in the docs, unless it could be taken for Markdown."""
    text: str = model.recipe["description"]
    return text if re.fullmatch(r"[\w ,.'-]*(: [\w ,.'-]*)?", text) else literal(text)


def _facts(model: Model) -> str:
    facts = {
        "Network": _network,
        "Data": _data,
        "Recipe": _recipe,
        "Guide": shipped.guide,
        "Accuracy": held_out_summary,
        "Recall": _recall,
        "Reasons": _reasons,
        "Taps": _taps,
    }
    texts = {name: _if_recorded(fact, model) for name, fact in facts.items()}
    return "\n".join(f"- **{name}:** {text}" for name, text in texts.items() if text)


def _network(model: Model) -> str:
    config = model.network.config
    layers = "; ".join(
        f"{name} has {total} filters, {moving} transformable"
        for name, total, moving in zip(
            model.network.convs, config.filters, config.transformable, strict=True
        )
    )
    predictor = {"conv": "the paper's convolution", "pointer": "a pointer"}[config.predictor]
    offsets = f" Dynamic offsets come from {predictor}." if any(config.transformable) else ""
    words = f"{len(model.vocabulary):,} words"
    return f"{config.architecture.upper()}, {words}; {layers}.{offsets}"


def _data(model: Model) -> str:
    data, origin = model.recipe["data"], model.recipe.get("started_from")
    if data["dataset"] != "file":
        return shipped.training_text(model)
    texts = f"{model.metrics['texts']['train']:,} training texts from {literal(data['file'])}."
    return f"{texts} It started from {literal(origin)}." if origin else texts


def _recipe(model: Model) -> str:
    training, metrics = model.recipe["training"], model.metrics
    sentences = [
        f"{training['optimizer'].title()} at {training['learning_rate']}, batches of "
        f"{training['batch_size']}, seed {training['seed']}; epoch {metrics['chosen_epoch']:.3g} "
        f"of at most {training['epochs']}, chosen on dev ({metrics['dev_accuracy']}%)."
    ]
    if training.get("tail_weight"):
        sentences.append("The loss favoured answers that rest on a few filters.")
    if training.get("scale_filters"):
        sentences.append("Each filter is scaled so that its activation is its effect.")
    if training.get("static_limit") and model.network.config.has_offsets:
        sentences.append(f"Static offsets were held within ±{training['static_limit']}.")
    return " ".join(sentences)


def _accuracy(model: Model) -> str:
    metrics = model.metrics
    return (
        f"{metrics['test_accuracy']}% on {metrics['texts']['test']:,} held-out texts; always "
        f"answering the majority class gives {metrics['test_majority']}%."
    )


def _offsets_off(model: Model) -> str:
    if not model.network.config.has_offsets:
        return ""
    verdict = (
        "the model relies on its offsets, though a plain twin may do as well"
        if model.metrics["offsets_matter"]
        else "the offsets add nothing that these texts can measure"
    )
    return f"With offsets off it is {model.metrics['test_offsets_off']}%: {verdict}."


def _recall(model: Model) -> str:
    recall = model.metrics["test_recall"]
    return ", ".join(f"{literal(label)} {found}%" for label, found in recall.items()) + "."


def _reasons(model: Model) -> str:
    return (
        "On dev texts, the top three reasons give {top_three_reasons}% of all effects, and the "
        "most active filter a median of {most_active_filter}%. {filters_that_matter} filters reach "
        "an effect of 0.5 in at least 1% of them."
    ).format(**model.metrics["readability"])


def _taps(model: Model) -> str:
    if not model.network.config.has_offsets:
        return ""
    crowded = model.metrics["dev_crowded_taps"]
    return f"The most active filter has two taps on one word in {crowded}% of dev texts."


def _weakest_class(model: Model) -> str:
    if "negation" in model.metrics:
        return ""
    recall = model.metrics["test_recall"]
    worst = min(recall, key=recall.get)
    return f"**Known failures:** the weakest class is {literal(worst)} ({recall[worst]}% found)."
