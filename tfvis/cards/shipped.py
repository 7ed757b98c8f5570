"""The parts of a card that only a model trained on public data has."""

from typing import Any

from tfvis.model import Model
from tfvis.text.markdown import table

# The teacher called "shipped". These learned from DistilBERT, and label many times faster.
SHIPPED_TEACHERS = ("sst2-tf-dcnn", "sst2-dcnn", "sst2-tf-mccnn")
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
_GENERATED = {
    "generated": "generated negations and controls",
    "constructions": "generated denials, concessions and comparisons",
    "scope": "generated scope sentences",
}
_SHARED = "People, mixed with the teacher's"
_REAL_TEXT = {
    "goemotions": ("Reddit comments: GoEmotions (Demszky et al. 2020)", _SHARED),
    "dynasent": ("Hard sentences: DynaSent (Potts et al. 2021)", _SHARED),
    "cebab": ("Restaurant reviews: CEBaB (Abraham et al. 2022)", "People"),
    "sst": ("Sentences on films: SST (Socher et al. 2013)", "People"),
    "sst_phrases": ("SST's phrases", "People"),
    "questions": ("Questions: TREC (Li and Roth 2002)", "All taken as neutral"),
    "plain": (
        "Requests to a bank (Casanueva et al. 2020), plot summaries (Pang and Lee 2004), and "
        "GoEmotions' comments with no one side",
        "Model-labelled: the teacher",
    ),
    "emoji": ("Emoji that the generated text lacks", "Model-labelled, from its Unicode name"),
    "yelp": (
        "Yelp's sentences (Shen et al. 2017). Yelp's terms are for academic use",
        "Model-labelled: the teacher, with the review's stars",
    ),
    "products": (
        "Amazon's sentences on electronics and kitchenware (Blitzer et al. 2007)",
        "Model-labelled: the teacher and the SST-2 models, with the review's stars",
    ),
    "films": ("IMDB's sentences (Maas et al. 2011)", "Model-labelled: the SST-2 models"),
}
_CUES = {"negator": "“not … good”", "denial": "“wouldn't say … good”", "but": "“good … but”"}


def training_text(model: Model) -> str:
    data = model.recipe["data"]
    if data.get("real"):
        return "Everyday English from the sources below, and generated text for negation."
    texts = f"{model.metrics['texts']['train']:,} training texts from {_DATASETS[data['dataset']]}."
    added = [f"{data['phrases']:,} train phrases"] if data.get("phrases") else []
    added += _added_text(data)
    return f"{texts} Each epoch added {'; '.join(added)}." if added else f"{texts} No teacher."


def _added_text(data: dict[str, Any]) -> list[str]:
    added = [f"{data[key]:,} {what}" for key, what in _GENERATED.items() if data.get(key)]
    if data.get("teacher_sentences"):
        teachers = SHIPPED_TEACHERS if data["teacher"] == "shipped" else [data["teacher"]]
        added.append(
            f"{data['teacher_sentences']:,} IMDB train sentences (Maas et al. 2011), "
            f"model-labelled by {', '.join(f'`{name}`' for name in teachers)}"
        )
    return added


def guide(model: Model) -> str:
    training = model.recipe["training"]
    if training.get("guided_filters"):
        return (
            f"An extra loss on the generated text taught the first {training['guided_filters']} "
            "conv1 filters of each width to reach between a negator and its adjective."
        )
    if training.get("guided_cues"):
        patterns = ", ".join(_CUES[cue] for cue in training["guided_cues"])
        return (
            "An extra loss on the generated text taught the first two filters of each width to "
            f"reach across one pattern: {patterns}."
        )
    return ""


def _caveat(model: Model) -> str:
    data, config = model.recipe["data"], model.network.config
    departures = []
    if _added_text(data):
        departures.append("saw more text than the paper's")
    if config.predictor != "conv" and config.has_offsets:
        departures.append("predicts its offsets differently")
    if not departures or data["dataset"] == "file":
        return ""
    return f"This model {' and '.join(departures)}, so it is no evidence for the paper's Table 2."


def _sources(model: Model) -> str:
    data = model.recipe["data"]
    rows = [(*_REAL_TEXT[name], f"{count:,}") for name, count in data["real"].items() if count]
    rows += [
        (what.capitalize(), "By rule, from model-written templates", f"{data[key]:,}")
        for key, what in _GENERATED.items()
        if data.get(key)
    ]
    film_models = ", ".join(f"`{name}`" for name in SHIPPED_TEACHERS)
    return (
        "**Training text.** The teacher is `all-MiniLM-L6-v2`, trained on people's labels from the "
        f"first four sources. The SST-2 models are {film_models}. The model's trained word table "
        "started as that of `sst2-tf-mccnn`.\n\n"
        + table(["Text", "Labels", "Texts an epoch"], rows)
    )


def _scorecard(model: Model) -> str:
    figures = model.metrics["scorecard"]
    systems = next(iter(figures.values()))
    rows = [[measure, *by_system.values()] for measure, by_system in figures.items()]
    return (
        "**Beside other systems,** on the same rows, none of which this model trained on. Mean "
        "recall averages the three classes' shares found. DistilBERT is the SST-2 model, and has "
        f"no neutral answer. `tfvis measure {model.name}` computes the table again.\n\n"
        + table(["Measure", *systems], rows)
    )


def _real_captures(model: Model) -> str:
    return (
        "**Skip captures in real text,** counting only reasons that need both of their words: "
        "{captures} in {texts:,} sentences ({with_negator} with a negator), and {shuffled} in the "
        "same sentences with their words shuffled."
    ).format(**model.metrics["real_captures"])


SECTIONS = (_caveat, _sources, _scorecard, _real_captures)
