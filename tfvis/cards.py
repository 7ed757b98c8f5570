"""A model's card, in Markdown. It says as much as the checkpoint records, and no user's words."""

import re
from typing import Any

from tfvis.model import Model
from tfvis.text.markdown import literal, table
from tfvis.training import class_table, held_out_summary

_FAILS_BELOW = 90  # percent
_PLAIN = re.compile(r"[\w ,.'-]*(: [\w ,.'-]*)?")
_SST = "(Socher et al. 2013; Pang and Lee 2005)"
_DATASETS = {
    "sst1": f"SST-1 {_SST}",
    "sst2": f"SST-2 {_SST}",
    "imdb": "IMDB (Maas et al. 2011)",
    "subj": "SUBJ (Pang and Lee 2004)",
    "trec": "TREC (Li and Roth 2002)",
    "everyday": f"GoEmotions (Demszky et al. 2020), DynaSent (Potts et al. 2021) and SST {_SST}",
}
_AMAZON = "Amazon's reviews (Blitzer et al. 2007; Liu, Qiu and Huang 2017)"
_ADDED = {
    "phrases": "of SST's phrases, labelled by people",
    "teacher_sentences": "real sentences, model-labelled by the teacher",
    "teacher_edits": "random edits of them, model-labelled by the teacher",
    "rules": "texts whose labels follow by rule",
    "generated": "negations from model-written templates",
}
_TEACHER = (
    "**The teacher** is `FacebookAI/roberta-large`, fine-tuned for one pass on 78,000 labels that "
    "people gave in GoEmotions, DynaSent, SST and CEBaB (Abraham et al. 2022). For the shipped "
    "models, its starting weights were rounded to about five bits. It read sentences from those "
    "sets, IMDB (Maas et al. 2011), Amazon (Blitzer et al. 2007), Yelp (Shen et al. 2017), "
    "Banking77 (Casanueva et al. 2020), SUBJ's plots (Pang and Lee 2004) and TREC (Li and Roth "
    "2002). Yelp's terms are for academic use."
)
_RULES = (
    "**The rules** put real clauses into model-written frames: an aside keeps a label, and a "
    "denial turns it round. Model-written lists add nouns, verbs, emoji, and terms for who someone "
    "is. Nothing tells a tap where to go, but this text is what makes far negation common enough "
    "to learn."
)


def card(model: Model) -> str:
    facts = {
        "Network": _network(model),
        "Data": _data(model),
        "Ignores": f"{len(model.ignore)} phrase(s)." if model.ignore else "",
        "Recipe": _recipe(model),
        "Accuracy": held_out_summary(model),
        "Reasons": _said(
            "The top three give {top_three_reasons}% of a text's effects.", model.metrics
        ),
    }
    description = str(model.recipe.get("description", ""))
    sections = [
        # Left readable in a terminal, unless it could be taken for Markdown.
        description if _PLAIN.fullmatch(description) else literal(description),
        "\n".join(f"- **{name}:** {text}" for name, text in facts.items() if text),
        _classes(model),
        *_training_text(model),
        _scorecard(model.metrics.get("scorecard", {})),
        *_probes(model.metrics.get("probes", {})),
    ]
    return "\n\n".join(filter(None, sections))


def _network(model: Model) -> str:
    config = model.network.config
    sizes = zip(model.network.convs, config.filters, config.transformable, strict=True)
    layers = "; ".join(f"{name} has {n} filters, {some} transformable" for name, n, some in sizes)
    predictor = {"conv": "the paper's convolution", "pointer": "a pointer"}[config.predictor]
    offsets = f" Dynamic offsets come from {predictor}." if any(config.transformable) else ""
    return f"{config.architecture.upper()}, {len(model.vocabulary):,} words; {layers}.{offsets}"


def _data(model: Model) -> str:
    data, count = model.recipe.get("data", {}), model.metrics.get("texts", {}).get("train")
    texts = f"{count:,} training texts" if count else "Training texts"
    if (name := data.get("dataset")) not in ("file", None):
        added = "; ".join(f"{data[key]:,} {what}" for key, what in _ADDED.items() if data.get(key))
        people = f"{texts} from {_DATASETS.get(name, _AMAZON)}, labelled by people."
        added += ". A shorter run with another mix followed" if data.get("finishing") else ""
        return f"{people} Each epoch added {added}." if added else people
    sentences = [f"{texts} from a user's file."] if name else []
    if model.held_out:
        sentences.append("It was measured without the held-out ones, then trained again on all.")
    if model.own_words:
        sentences.append(f"{len(model.own_words):,} of its words came from a user's rows.")
    if origin := model.recipe.get("started_from"):
        sentences.append(f"It started from {literal(origin)}.")
    return " ".join(sentences)


def _recipe(model: Model) -> str:
    training = model.recipe.get("training", {})
    sentences = [
        "{optimizer} at {learning_rate}, batches of {batch_size}, seed {seed}.",
        "The weights are those of epoch {chosen_epoch:.3g}.",
        "The recipe at commit `{commit}` made them.",
    ]
    if training.get("tail_weight"):
        sentences.append("The loss favoured answers that rest on a few filters.")
    if training.get("scale_filters"):
        sentences.append("Each filter is scaled so that its activation is its effect.")
    if training.get("static_limit") and model.has_offsets:
        sentences.append("Static offsets were held within ±{static_limit}.")
    if training.get("guided_filters"):
        sentences.append(
            "An extra loss taught the first {guided_filters} conv1 filters of each width to reach "
            "between a negator and its adjective."
        )
    said = " ".join(filter(None, (_said(each, training | model.metrics) for each in sentences)))
    return said[:1].upper() + said[1:]


def _classes(model: Model) -> str:
    titles = {"label": "Label", "texts": "Held-out texts", "precision": "Precision (%)"}
    titles |= {"recall": "Recall (%)", "f1": "F1", "baseline_f1": "The baseline's F1"}
    scores = class_table(model).astype(object).fillna("–")
    rows = [[literal(label), *rest] for label, *rest in scores.to_numpy()]
    return table([titles.get(name, name) for name in scores.columns], rows) if rows else ""


def _training_text(model: Model) -> list[str]:
    data = model.recipe.get("data", {})
    if not any(data.get(key) for key in _ADDED.keys() - {"phrases"}):
        return []
    teacher = _said("**The teacher** is `{teacher}`. It read IMDB (Maas et al. 2011).", data)
    return [
        teacher or _TEACHER,
        _RULES if data.get("rules") else "",
        "This model saw more text than the paper's, so it is no evidence for the paper's Table 2.",
    ]


def _scorecard(figures: dict[str, dict[str, float]]) -> str:
    if not figures:
        return ""
    rows = [[measure, *by_system.values()] for measure, by_system in figures.items()]
    return (
        "**Beside other systems,** on rows that this model never trained on. Its recipe and its "
        "neutral band were chosen on the dev rows. Mean recall averages the three classes' shares "
        "found; elsewhere the stronger end is the answer. DistilBERT is the SST-2 model, and has "
        "no neutral answer.\n\n" + table(["Right (%)", *next(iter(figures.values()))], rows)
    )


def _probes(figures: dict[str, Any]) -> list[str]:
    if not (by_gap := figures.get("by_gap")):
        return []
    rows = [[task, *right.values()] for task, right in by_gap.items()]
    frames = figures.get("by_frame", {})
    failures = [
        f"- “{frame.replace('{', '*').replace('}', '*')}”: {right}% right"
        for frame, right in frames.items()
        if right < _FAILS_BELOW
    ]
    handled = f"It is right on {_FAILS_BELOW}% or more of {len(frames) - len(failures)} "
    handled += f"of {len(frames)} other ways to put an opinion."
    failures += [
        f"- {kind}: it calls “{text}” {answer}"
        for kind, text, answer in figures.get("failures", [])
    ]
    notes = [
        "In {lead_holds_both}% of negations at a gap of 2 or more, the largest reason holds both "
        "“not” and the adjective.",
        handled,
        "It calls {people_neutral}% of sentences that only say who someone is neutral, on terms "
        "that no rule lists.",
    ]
    return [
        "**Negation** is “X is (not) *gap* ADJECTIVE”, and **scope** has one “not” in two such "
        "clauses. No rule or template used these fillers and adjectives. Chance is 50%.",
        table(["Right (%), by gap", *next(iter(by_gap.values()))], rows),
        " ".join(filter(None, (_said(note, figures) for note in notes))),
        "**Known failures**\n\n" + "\n".join(failures) if failures else "",
    ]


def _said(sentence: str, record: dict[str, Any]) -> str:
    """Nothing, if the record lacks one of the sentence's figures."""
    try:
        return sentence.format_map(record)
    except KeyError:
        return ""
