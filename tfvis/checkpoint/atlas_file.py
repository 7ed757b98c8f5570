"""What atlas.json holds. An atlas of any released format must keep opening."""

from tfvis.models.networks import Network
from tfvis.settings import Settings


class Pattern(Settings):
    words: str  # such as "not … funny"
    example: str  # the same, with a placeholder for each skipped word
    activation: float
    count: int


class AtlasEntry(Settings):
    layer: str
    filter: int
    fires: float  # the share of texts, from 0 to 1
    favours: str | None
    reach: float  # the mean absolute dynamic offset
    offsets: dict[int, dict[float, int]]  # dynamic tap → offset, to half a position → texts
    words: dict[int, list[tuple[str, float]]]  # tap → its best words, with their scores
    strongest: list[Pattern]
    typical: list[Pattern]


class Atlas(Settings):
    """atlas.json"""

    texts: int
    filters: list[AtlasEntry]


def parse_atlas(content: bytes, network: Network) -> Atlas:
    """Raises ValueError if the content is damaged, or describes another network."""
    atlas = Atlas.model_validate_json(content)
    filters = [(name, i) for name, layer in network.convs.items() for i in range(layer.filters)]
    if [(entry.layer, entry.filter) for entry in atlas.filters] != filters:
        raise ValueError("its filters are not this model's")
    return atlas
