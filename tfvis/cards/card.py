"""A model's card, written from what its checkpoint records."""

import re
from typing import Any

from tfvis.checkpoint.contents import Checkpoint
from tfvis.text.markdown import literal, table

_FAILS_BELOW = 90
_DATASETS = {
    "sst1": "SST-1 (Socher et al. 2013; Pang and Lee 2005)",
    "sst2": "SST-2 (Socher et al. 2013; Pang and Lee 2005)",
    "imdb": "IMDB (Maas et al. 2011)",
    "subj": "SUBJ (Pang and Lee 2004)",
    "trec": "TREC (Li and Roth 2002)",
    **{
        domain: f"Amazon reviews, {domain} (Blitzer et al. 2007; Liu, Qiu and Huang 2017)"
        for domain in ("books", "electronics", "dvds", "kitchen")
    },
}


def card(model: Checkpoint) -> str:
    """Markdown."""
    if not (model.recipe and model.metrics):
        return f"{_network(model)}\n\nThis checkpoint records no recipe or figures."
    sections = [
        _prose(model.recipe["description"]),
        "\n".join(f"- **{name}:** {text}" for name, text in _facts(model).items()),
        _caveat(model),
        _negation(model),
    ]
    return "\n\n".join(filter(None, sections))


def held_out_summary(model: Checkpoint) -> str:
    """Plain text, with no words of the user's in it."""
    metrics = model.metrics
    summary = (
        f"{metrics['test_accuracy']}% on {metrics['texts']['test']:,} held-out texts; always "
        f"answering the majority class gives {metrics['test_majority']}%."
    )
    if not model.network.config.has_offsets:
        return summary
    verdict = (
        "the model relies on its offsets, though a plain twin may do as well"
        if metrics["offsets_matter"]
        else "the offsets add nothing that these texts can measure"
    )
    return f"{summary} With offsets off it is {metrics['test_offsets_off']}%: {verdict}."


def _facts(model: Checkpoint) -> dict[str, str]:
    data, training, metrics = model.recipe["data"], model.recipe["training"], model.metrics
    source = _DATASETS.get(data["dataset"]) or literal(data["file"])
    added = {
        "train phrases": data["phrases"],
        "generated negations and controls": data["generated"],
        f"IMDB train sentences (Maas et al. 2011), model-labelled by `{data['teacher']}`": data[
            "teacher_sentences"
        ],
    }
    extras = [f"{count:,} {what}" for what, count in added.items() if count]
    recipe = (
        f"{training['optimizer'].title()} at {training['learning_rate']}, batches of "
        f"{training['batch_size']}, seed {training['seed']}; epoch {metrics['chosen_epoch']:.3g} "
        f"of at most {training['epochs']}, chosen on dev ({metrics['dev_accuracy']}%)."
    )
    if training["guided_filters"]:
        recipe += (
            f" An extra loss on the generated text taught the first {training['guided_filters']} "
            "conv1 filters of each width to reach between a negator and its adjective."
        )
    if training["static_limit"] and model.network.config.has_offsets:
        recipe += f" Static offsets were held within ±{training['static_limit']}."
    facts = {
        "Network": _network(model),
        "Data": f"{metrics['texts']['train']:,} training texts from {source}."
        + (f" Each epoch added {'; '.join(extras)}." if extras else " No teacher."),
        "Recipe": recipe,
        "Accuracy": held_out_summary(model),
        "Recall": ", ".join(f"{literal(k)} {v}%" for k, v in metrics["test_recall"].items()) + ".",
    }
    if model.network.config.has_offsets:
        facts["Taps"] = (
            f"The most active filter has two taps on one word in {metrics['dev_crowded_taps']}% of "
            "dev texts."
        )
    return facts


def _network(model: Checkpoint) -> str:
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


def _caveat(model: Checkpoint) -> str:
    data, config = model.recipe["data"], model.network.config
    departures = ["saw more text than the paper's"] * bool(
        data["generated"] or data["teacher_sentences"]
    ) + ["predicts its offsets differently"] * (config.predictor != "conv" and config.has_offsets)
    if not departures or data["dataset"] == "file":
        return ""
    return f"This model {' and '.join(departures)}, so it is no evidence for the paper's Table 2."


def _negation(model: Checkpoint) -> str:
    figures: dict[str, Any] | None = model.metrics.get("negation")
    if figures is None:
        recall = model.metrics["test_recall"]
        worst = min(recall, key=recall.get)
        return (
            f"**Known failures:** the weakest class is {literal(worst)} ({recall[worst]}% found)."
        )
    rows = [["Right (%)", *figures["by_gap"].values()]]
    captures = ""
    if model.network.config.has_offsets:
        rows.append(["Dynamic offsets off", *figures["by_gap_dynamic_off"].values()])
        captures = (
            "Skip captures at gaps of 2 to 4: {good}% with good adjectives, {bad}% with bad."
        ).format(**figures["captures"])
    kinds = figures["constructions"]
    handled = [f"{k} ({v['accuracy']}%)" for k, v in kinds.items() if v["accuracy"] >= _FAILS_BELOW]
    failures = [
        f"- {kind}, {result['accuracy']}% right: “{result['failure']}”"
        for kind, result in kinds.items()
        if result["accuracy"] < _FAILS_BELOW
    ]
    failures += [
        f"- a gap of {gap}, {right}% right"
        for gap, right in figures["by_gap"].items()
        if right < _FAILS_BELOW
    ]
    sections = [
        "**Negation:** “X is (not) *gap* ADJECTIVE”, where chance is 50%.",
        table(["Gap", *figures["by_gap"]], rows),
        captures,
        f"Other constructions that it handles: {', '.join(handled)}." if handled else "",
        "**Known failures**\n\n" + "\n".join(failures) if failures else "",
    ]
    return "\n\n".join(filter(None, sections))


def _prose(text: str) -> str:
    """A recipe's description, left readable in the docs unless it could be taken for Markdown."""
    return text if re.fullmatch(r"[\w ,.'-]*(: [\w ,.'-]*)?", text) else literal(text)
