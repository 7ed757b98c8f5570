"""One rule: unless asked, a page holds no word, pattern or phrase that came from a user's rows."""

from copy import deepcopy

from torch import nn

from tfvis.folders import shipped
from tfvis.model import Model
from tfvis.text.tokens import TOKENIZERS
from tfvis.text.vocabulary import PADDING, Vocabulary

NAMELESS = "a custom model"  # people often name a model after its file


def is_from_a_file(model: Model) -> bool:
    data = model.recipe.get("data")
    return bool(model.own_words) or (isinstance(data, dict) and data.get("dataset") == "file")


def _private_parts(model: Model) -> str:
    """Such as "12 learned words and 1 ignored phrase". Empty if the model has none."""
    counts = {"learned word": len(model.own_words), "ignored phrase": len(model.ignore)}
    parts = [f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
    if model.atlas and not _has_public_atlas(model):
        parts.append("the filters' words and patterns")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def without_own_words(model: Model) -> Model:
    """Built up from the parts that are safe, so that whatever a model gains later stays out."""
    vocabulary = Vocabulary(w for w in model.vocabulary.words if w not in model.own_words)
    rows, network = model.vocabulary.encode(vocabulary.words), deepcopy(model.network)
    for name, table in list(network.named_children()):
        if isinstance(table, nn.Embedding):
            setattr(network, name, nn.Embedding.from_pretrained(table.weight[rows], True, PADDING))
    recipe = dict(model.recipe)
    if recipe.get("started_from") not in shipped():
        recipe.pop("started_from", None)
    return Model(
        NAMELESS if is_from_a_file(model) else model.name,
        network,
        TOKENIZERS[model.tokenizer.version],
        vocabulary,
        model.labels,
        recipe,
        model.metrics,
        atlas=model.atlas if _has_public_atlas(model) else None,
    )


def what_a_page_lacks(model: Model) -> str:
    """For its readers."""
    if not (parts := _private_parts(model)):
        return ""
    differs = " So it may answer otherwise than the whole model does."
    said = f"This page lacks what came from its owner's texts: {parts}."
    return said + differs * bool(model.own_words or model.ignore)


def what_a_page_holds(model: Model, own_words: bool = False) -> str:
    """For the person who exports it. Empty if the model took nothing from a user."""
    parts = _private_parts(model)
    if not (parts or is_from_a_file(model)):
        return ""
    if own_words:
        quoted = f", and what came from your texts, which may be names: {parts}" if parts else ""
        return (
            f"The page holds the model's name, labels and card{quoted}. "
            "Anyone who has the file can read them."
        )
    sentences = [
        f"The page leaves out what came from your texts: {parts}." if parts else "",
        _cost(model) if model.own_words else "",
        "It will read the ignored phrases like any other words." if model.ignore else "",
        "It holds the model's weights, labels and card",
    ]
    ending = ", but not its name." if is_from_a_file(model) else "."
    return " ".join(filter(None, sentences)) + ending


def _has_public_atlas(model: Model) -> bool:
    return bool(model.atlas and model.atlas.public)


def _cost(model: Model) -> str:
    try:
        whole, without = (model.metrics[k] for k in ("test_accuracy", "test_without_own_words"))
        rows = model.metrics["texts"]["test"]
    except (LookupError, TypeError):
        return "What that costs in accuracy was not measured when this model was trained."
    return (
        f"Held-out accuracy is {without}% without those words, and {whole}% with ({rows:,} rows)."
    )
