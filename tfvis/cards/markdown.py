"""A model's card, written from what its checkpoint records."""

import re
from collections.abc import Callable

from tfvis.cards import sentiment, shipped
from tfvis.model import Model
from tfvis.text.markdown import literal, table
from tfvis.training import class_table, held_out_summary


def if_recorded(part: Callable[[Model], str], model: Model) -> str:
    """A recipe and metrics are mere records. Where one lacks something, less is said."""
    try:
        return part(model)
    except (LookupError, TypeError, ValueError, AttributeError):
        return ""


def card(model: Model) -> str:
    """Markdown."""
    if not (model.recipe or model.metrics):
        return f"{_network(model)}\n\nThis checkpoint records no recipe or figures."
    sections = (
        _description,
        _facts,
        _classes,
        *shipped.SECTIONS,
        *sentiment.SECTIONS,
        _weakest_class,
    )
    return "\n\n".join(filter(None, (if_recorded(section, model) for section in sections)))


def _description(model: Model) -> str:
    """Left readable in the docs, unless it could be taken for Markdown."""
    text: str = model.recipe["description"]
    return text if re.fullmatch(r"[\w ,.'-]*(: [\w ,.'-]*)?", text) else literal(text)


def _facts(model: Model) -> str:
    facts = {
        "Network": _network,
        "Data": _data,
        "Ignores": _ignored,
        "Recipe": _recipe,
        "Guide": shipped.guide,
        "Accuracy": held_out_summary,
        "Recall": _recall,
        "Reasons": _reasons,
        "Taps": _taps,
    }
    texts = {name: if_recorded(fact, model) for name, fact in facts.items()}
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
    texts = f"{model.metrics['texts']['train']:,} training texts from a user's file."
    if model.held_out:
        texts += " It was measured without the held-out ones, and then trained again on all."
    if model.own_words:
        texts += f" {len(model.own_words):,} of its words came from a user's rows."
    return f"{texts} It started from {literal(origin)}." if origin else texts


def _ignored(model: Model) -> str:
    return ", ".join(f"“{literal(phrase)}”" for phrase in model.ignore)


def _recipe(model: Model) -> str:
    training, metrics = model.recipe["training"], model.metrics
    epochs = f"{metrics.get('chosen_epoch', training['epochs']):.3g} epochs"
    if "dev_accuracy" in metrics:
        epochs = (
            f"epoch {metrics['chosen_epoch']:.3g} of at most {training['epochs']}, chosen on dev "
            f"({metrics['dev_accuracy']}%)"
        )
    sentences = [
        f"{training['optimizer'].title()} at {training['learning_rate']}, batches of "
        f"{training['batch_size']}, seed {training['seed']}; {epochs}."
    ]
    if training.get("tail_weight"):
        sentences.append("The loss favoured answers that rest on a few filters.")
    if training.get("scale_filters"):
        sentences.append("Each filter is scaled so that its activation is its effect.")
    if training.get("static_limit") and model.network.config.has_offsets:
        sentences.append(f"Static offsets were held within ±{training['static_limit']}.")
    return " ".join(sentences)


def _classes(model: Model) -> str:
    if "test_classes" not in model.metrics:
        return ""
    scores = class_table(model).astype(object).fillna("–")
    header = ["Label", "Held-out texts", "Precision (%)", "Recall (%)", "F1", "The baseline's F1"]
    return table(header, ([literal(label), *rest] for label, *rest in scores.to_numpy()))


def _recall(model: Model) -> str:
    if "test_classes" in model.metrics:
        return ""
    recall = model.metrics["test_recall"]
    return ", ".join(f"{literal(label)} {found}%" for label, found in recall.items()) + "."


def _reasons(model: Model) -> str:
    return (
        "The top three reasons give {top_three_reasons}% of a text's effects, and the "
        "most active filter a median of {most_active_filter}%. {filters_that_matter} filters reach "
        "an effect of 0.5 in at least 1% of texts."
    ).format(**model.metrics["readability"])


def _taps(model: Model) -> str:
    if not model.network.config.has_offsets:
        return ""
    crowded = model.metrics["dev_crowded_taps"]
    return f"The most active filter has two taps on one word in {crowded}% of texts."


def _weakest_class(model: Model) -> str:
    if "negation" in model.metrics:
        return ""
    recall = model.metrics["test_recall"]
    worst = min(recall, key=recall.get)
    return f"**Known failures:** the weakest class is {literal(worst)} ({recall[worst]}% found)."
