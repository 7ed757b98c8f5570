"""A model without what it took from a user's file, so that its page can be published."""

from copy import deepcopy

from torch import nn

from tfvis.corpus.atlas import PLACEHOLDER
from tfvis.model import Model
from tfvis.networks.checkpoint.atlas_file import Atlas, AtlasEntry, Pattern
from tfvis.networks.checkpoint.shelf import shipped
from tfvis.text.private import PLACEHOLDER as HIDDEN
from tfvis.text.private import private_spans
from tfvis.text.tokens import TOKENIZERS, is_word
from tfvis.text.vocabulary import PADDING, Vocabulary

NAMELESS = "a custom model"  # people often name a model after its file
_GAP_MARKS = {"...", PLACEHOLDER}  # in a pattern and in its example


def is_from_a_file(model: Model) -> bool:
    data = model.recipe.get("data")
    return bool(model.own_words) or (isinstance(data, dict) and data.get("dataset") == "file")


def without_own_words(model: Model) -> Model:
    """It reads them as unknown, and nothing that a page shows of it quotes them.

    Any model needs this, since an atlas can be built from a user's file for a shipped model's copy.
    """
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
        TOKENIZERS[model.tokenizer.version].ignoring(_public_phrases(model)),
        vocabulary,
        model.labels,
        recipe,
        model.metrics,
        atlas=model.atlas and _atlas_within(model.atlas, vocabulary, model),
    )


def what_a_page_holds(model: Model, own_words: bool = False) -> str:
    """For the person who exports it. Empty if the model took nothing from a file."""
    if not is_from_a_file(model):
        return ""
    count = len(model.own_words)
    words = f"the {count:,} {'word' if count == 1 else 'words'} that came from your file"
    ignored = ", the phrases that it ignores" if model.ignore else ""
    if own_words:
        return (
            f"The page holds {words}, which may be names, and patterns quoted from your texts. "
            f"It also holds the model's name, its labels{ignored} and its card. "
            "Anyone who has the file can read them."
        )
    sentences = [
        f"The page leaves out {words}, and the patterns that hold them. It reads them as unknown."
        if count
        else "No word of this model's vocabulary came from your file.",
        _cost(model) if count else "",
        f"The page does hold the model's labels{ignored} and its card, but not its name.",
    ]
    if private := len(model.ignore) - len(_public_phrases(model)):
        sentences.append(
            f"It leaves out {private} of those phrases, for an address, a number or a name in them."
        )
    if any(HIDDEN in phrase for phrase in _public_phrases(model)):
        sentences.append(f"In a phrase, {HIDDEN} hides each word that may be a name.")
    return " ".join(filter(None, sentences))


def may_be_quoted(text: str, model: Model) -> bool:
    """Whether it is free of the model's own words, and of addresses and long numbers."""
    words = TOKENIZERS[model.tokenizer.version].split(text)
    return model.own_words.isdisjoint(words) and not private_spans(text)


def _public_phrases(model: Model) -> list[str]:
    masked = (_masked(phrase, model) for phrase in model.ignore if not private_spans(phrase))
    return [phrase for phrase in masked if is_word(phrase) or HIDDEN not in phrase]


def _masked(phrase: str, model: Model) -> str:
    """An ignored word is never learned, so it may be a name that `own_words` does not list.

    A phrase with a word outside the public vocabulary loses that word, and those whose capitals
    suggest a name. model/tokens.js lets the mask match any such word.
    """
    tokens = TOKENIZERS[model.tokenizer.version].locate(phrase)
    words = [token for token in tokens if is_word(token.form)]
    unknown = [w for w in words if w.form not in model.vocabulary or w.form in model.own_words]
    names = [word for word in words[1:] if phrase[word.start].isupper()] if unknown else []
    if names and names[0] == words[1] and phrase[words[0].start].isupper():
        names.append(words[0])  # the phrase may start with a first name
    for start, end in sorted({(word.start, word.end) for word in unknown + names}, reverse=True):
        phrase = phrase[:start] + HIDDEN + phrase[end:]
    return phrase


def _cost(model: Model) -> str:
    try:
        whole, without = (model.metrics[k] for k in ("test_accuracy", "test_without_own_words"))
        rows = model.metrics["texts"]["test"]
    except (LookupError, TypeError):
        return "What that costs in accuracy was not measured when this model was trained."
    return f"On the {rows:,} held-out rows, accuracy is {without}% without them, and {whole}% with."


def _atlas_within(atlas: Atlas, vocabulary: Vocabulary, model: Model) -> Atlas:
    """A pattern can also quote a word that was too rare to join the vocabulary."""
    split = TOKENIZERS[model.tokenizer.version].split

    def known(patterns: list[Pattern]) -> list[Pattern]:
        return [
            pattern
            for pattern in patterns
            if all(
                word in vocabulary or word in _GAP_MARKS
                for word in split(f"{pattern.words} {pattern.example}")
            )
        ]

    def within(entry: AtlasEntry) -> AtlasEntry:
        words = {
            tap: [(word, score) for word, score in best if word in vocabulary]
            for tap, best in entry.words.items()
        }
        patterns = {"strongest": known(entry.strongest), "typical": known(entry.typical)}
        return entry.model_copy(update={"words": words, **patterns})

    return atlas.model_copy(update={"filters": [within(entry) for entry in atlas.filters]})
