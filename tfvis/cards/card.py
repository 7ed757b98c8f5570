"""A model's card, written from what its checkpoint records."""

import re
from collections.abc import Callable
from typing import Any

from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.research.added_text.teacher import SHIPPED_TEACHERS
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
_COUNTED_TEXT = {
    "phrases": "train phrases",
    "generated": "generated negations and controls",
    "constructions": "generated denials and concessions in everyday wording",
    "scope": "generated scope sentences",
    "plain": "generated statements and questions with a target of one half",
}
_CUES = {"negator": "“not … good”", "denial": "“wouldn't say … good”", "but": "“good … but”"}


def card(model: Checkpoint) -> str:
    """Markdown."""
    if not (model.recipe or model.metrics):
        return f"{_network(model)}\n\nThis checkpoint records no recipe or figures."
    sections = (_description, _facts, _caveat, _gaps, _far_denial, _handled, _failures)
    return "\n\n".join(filter(None, (_if_recorded(section, model) for section in sections)))


def held_out_summary(model: Checkpoint) -> str:
    """Plain text, with no words of the user's in it."""
    parts = [_if_recorded(part, model) for part in (_accuracy, _offsets_off)]
    return " ".join(filter(None, parts)) or "No accuracy is recorded."


def _if_recorded(part: Callable[[Checkpoint], str], model: Checkpoint) -> str:
    """A recipe and metrics are mere records. Where one lacks something, the card says less."""
    try:
        return part(model)
    except (LookupError, TypeError, ValueError, AttributeError):
        return ""


def _description(model: Checkpoint) -> str:
    """Left readable in the docs, unless it could be taken for Markdown."""
    text: str = model.recipe["description"]
    return text if re.fullmatch(r"[\w ,.'-]*(: [\w ,.'-]*)?", text) else literal(text)


def _facts(model: Checkpoint) -> str:
    facts = {
        "Network": _network,
        "Data": _data,
        "Recipe": _recipe,
        "Accuracy": held_out_summary,
        "Recall": _recall,
        "Reasons": _reasons,
        "Taps": _taps,
    }
    texts = {name: _if_recorded(fact, model) for name, fact in facts.items()}
    return "\n".join(f"- **{name}:** {text}" for name, text in texts.items() if text)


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


def _data(model: Checkpoint) -> str:
    data, origin = model.recipe["data"], model.recipe.get("started_from")
    source = _DATASETS.get(data["dataset"]) or literal(data["file"])
    sentences = [f"{model.metrics['texts']['train']:,} training texts from {source}."]
    if origin:
        sentences.append(f"It started from {literal(origin)}.")
    if data.get("graded"):
        sentences.append("It learned from all five of SST's grades, neutral text included.")
    if added := _added_text(data):
        sentences.append(f"Each epoch added {'; '.join(added)}.")
    elif not origin:
        sentences.append("No teacher.")
    return " ".join(sentences)


def _added_text(data: dict[str, Any]) -> list[str]:
    added = [f"{data[key]:,} {what}" for key, what in _COUNTED_TEXT.items() if data.get(key)]
    if data.get("teacher_sentences"):
        teachers = SHIPPED_TEACHERS if data["teacher"] == "shipped" else [data["teacher"]]
        added.append(
            f"{data['teacher_sentences']:,} IMDB train sentences (Maas et al. 2011), "
            f"model-labelled by {', '.join(f'`{name}`' for name in teachers)}"
        )
    if data.get("product_repeats"):
        added.append(
            "the sentences and clauses of Amazon train reviews of electronics and kitchenware "
            f"(Blitzer et al. 2007), model-labelled by `{data['product_teacher']}` together "
            "with IMDB's labellers and their review's label"
        )
    return added


def _recipe(model: Checkpoint) -> str:
    training, metrics = model.recipe["training"], model.metrics
    sentences = [
        f"{training['optimizer'].title()} at {training['learning_rate']}, batches of "
        f"{training['batch_size']}, seed {training['seed']}; epoch {metrics['chosen_epoch']:.3g} "
        f"of at most {training['epochs']}, chosen on dev ({metrics['dev_accuracy']}%)."
    ]
    if model.recipe.get("vectors", {}).get("second_table") == "tuned":
        sentences.append("Its trained word table started as that of `sst2-tf-mccnn`.")
    if training.get("guided_filters"):
        sentences.append(
            f"An extra loss on the generated text taught the first {training['guided_filters']} "
            "conv1 filters of each width to reach between a negator and its adjective."
        )
    if training.get("guided_cues"):
        patterns = ", ".join(_CUES[cue] for cue in training["guided_cues"])
        sentences.append(
            "An extra loss on the generated text taught the first two filters of each width to "
            f"reach across one pattern: {patterns}."
        )
    if training.get("tail_weight"):
        sentences.append("The loss favoured answers that rest on a few filters.")
    if training.get("scale_filters"):
        sentences.append("Each filter is scaled so that its activation is its effect.")
    if training.get("static_limit") and model.network.config.has_offsets:
        sentences.append(f"Static offsets were held within ±{training['static_limit']}.")
    return " ".join(sentences)


def _accuracy(model: Checkpoint) -> str:
    metrics = model.metrics
    return (
        f"{metrics['test_accuracy']}% on {metrics['texts']['test']:,} held-out texts; always "
        f"answering the majority class gives {metrics['test_majority']}%."
    )


def _offsets_off(model: Checkpoint) -> str:
    if not model.network.config.has_offsets:
        return ""
    verdict = (
        "the model relies on its offsets, though a plain twin may do as well"
        if model.metrics["offsets_matter"]
        else "the offsets add nothing that these texts can measure"
    )
    return f"With offsets off it is {model.metrics['test_offsets_off']}%: {verdict}."


def _recall(model: Checkpoint) -> str:
    recall = model.metrics["test_recall"]
    return ", ".join(f"{literal(label)} {found}%" for label, found in recall.items()) + "."


def _reasons(model: Checkpoint) -> str:
    return (
        "On dev texts, the top three reasons give {top_three_reasons}% of all effects, and the "
        "most active filter a median of {most_active_filter}%. {filters_that_matter} filters reach "
        "an effect of 0.5 in at least 1% of them."
    ).format(**model.metrics["readability"])


def _taps(model: Checkpoint) -> str:
    if not model.network.config.has_offsets:
        return ""
    crowded = model.metrics["dev_crowded_taps"]
    return f"The most active filter has two taps on one word in {crowded}% of dev texts."


def _caveat(model: Checkpoint) -> str:
    data, config = model.recipe["data"], model.network.config
    departures = []
    if _added_text(data | {"phrases": 0}):
        departures.append("saw more text than the paper's")
    if config.predictor != "conv" and config.has_offsets:
        departures.append("predicts its offsets differently")
    if not departures or data["dataset"] == "file":
        return ""
    return f"This model {' and '.join(departures)}, so it is no evidence for the paper's Table 2."


def _gaps(model: Checkpoint) -> str:
    figures, moves = model.metrics["negation"], model.network.config.has_offsets
    rows = [["Right (%)", *figures["by_gap"].values()]]
    if moves:
        rows.append(["Dynamic offsets off", *figures["by_gap_dynamic_off"].values()])
    if "scope" in figures:
        rows.append(["Scope: one “not” in two clauses", *figures["scope"].values()])
    sections = [
        "**Negation:** “X is (not) *gap* ADJECTIVE”, where chance is 50%.",
        table(["Gap", *figures["by_gap"]], rows),
    ]
    if moves:
        captures = "Skip captures at gaps of 2 to 4: {good}% with good adjectives, {bad}% with bad."
        sections.append(captures.format(**figures["captures"]))
    return "\n\n".join(sections)


def _far_denial(model: Checkpoint) -> str:
    return (
        "A denial 10 to 14 tokens from its adjective: {good}% right with good adjectives, {bad}% "
        "with bad, and {affirmed}% when the denial is left out."
    ).format(**model.metrics["negation"]["far_denial"])


def _handled(model: Checkpoint) -> str:
    handled = [
        f"{kind} ({result['accuracy']}%)"
        for kind, result in model.metrics["negation"]["constructions"].items()
        if result["accuracy"] >= _FAILS_BELOW
    ]
    return f"Other constructions that it handles: {', '.join(handled)}." if handled else ""


def _failures(model: Checkpoint) -> str:
    figures: dict[str, Any] | None = model.metrics.get("negation")
    if figures is None:
        recall = model.metrics["test_recall"]
        worst = min(recall, key=recall.get)
        return (
            f"**Known failures:** the weakest class is {literal(worst)} ({recall[worst]}% found)."
        )
    failures = [
        f"- {kind}, {result['accuracy']}% right: “{result['failure']}”"
        for kind, result in figures["constructions"].items()
        if result["accuracy"] < _FAILS_BELOW
    ]
    for task, key in (("a gap", "by_gap"), ("scope at a gap", "scope")):
        failed = [gap for gap, right in figures.get(key, {}).items() if right < _FAILS_BELOW]
        if failed:
            failures.append(f"- {task} of {', '.join(failed)}, as the table shows")
    return "**Known failures**\n\n" + "\n".join(failures) if failures else ""
