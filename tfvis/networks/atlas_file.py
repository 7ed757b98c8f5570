"""What atlas.json holds. An atlas of any released version must keep opening.

Version 1 recorded no effects, and its `favours` was an estimate. Version 2 had no skip captures.
"""

from pydantic import AliasChoices, Field, NonNegativeInt

from tfvis.networks.config import Settings

ATLAS_VERSION = 3
# A filter matters if its effect reaches this many log-odds, in this share of texts.
STRONG_EFFECT, MATTERS_IN = 0.5, 0.01


class Pattern(Settings):
    words: str  # such as "not … funny"
    example: str  # the same, with a placeholder for each skipped word
    activation: float  # in the text where it did most
    count: int  # of texts
    towards: str | None = None  # the class that it spoke for in them
    effect: float | None = None  # the sum over them
    skip: bool = False  # in some text, these words were a skip capture


class Capture(Settings):
    pattern: str  # such as "lacks … originality"
    texts: int  # in which it was a skip capture
    towards: str
    text: str  # a sentence of our own in which it is one too
    first: NonNegativeInt  # its two tokens there
    second: NonNegativeInt


class AtlasEntry(Settings, extra="ignore"):  # older versions have more fields
    layer: str
    filter: int
    fires: float  # the share of texts, from 0 to 1
    strong: float | None = None  # the share of texts in which it has a strong effect
    effect: float | None = None  # the mean size of its effect, over all texts
    favours: str | None  # the class that gets most of that effect
    favoured_share: float | None = Field(
        default=None, validation_alias=AliasChoices("favoured_share", "loyalty")
    )
    offsets: dict[int, dict[float, int]]  # dynamic tap → offset, to half a position → texts
    words: dict[int, list[tuple[str, float]]]  # tap → its best words, with their scores
    typical: list[Pattern]  # by summed effect; in version 1, from the median activation down

    @property
    def matters(self) -> bool:
        """Version 1 can tell only whether the filter fires often enough to matter."""
        return (self.fires if self.strong is None else self.strong) >= MATTERS_IN


class Atlas(Settings):
    """atlas.json"""

    version: int = 1
    texts: int
    public: bool = False  # built from a public dataset, so a page may quote it
    filters: list[AtlasEntry]
    captures: list[Capture] = Field(default_factory=list)  # the commonest first
