"""What a newcomer reads first, in the app and in the live page alike."""

NAME = "tfvis"
PURPOSE = "Type a sentence, and see where a text classifier reads it."
CITATION = (
    "Xiao et al., “Transformable Convolutional Neural Network for Text Classification”, IJCAI 2018"
)
EXAMPLES = (
    "The characters are not, for one moment, boring.",
    "I don't think the soup was very tasty.",
    "Not bad at all!",
    "Great food, terrible service.",
    "The parcel arrived on Tuesday.",
)
TERMS = {
    "filter": "a small pattern detector that slides along the text",
    "tap": "one of a filter's few readers, each of which scores one place",
    "offset": "how far a tap moves: learned once (static), or set by the text (dynamic)",
    "activation": "how strongly a filter fires at one place",
    "reason": "a few words, and their part of the answer",
    "joint effect": "what two words do together, beyond what each does alone",
    "skip capture": "two words that act together across a gap, because a tap moved to read both",
    "plain twin": "the same network with the same training, but with taps that cannot move",
}
