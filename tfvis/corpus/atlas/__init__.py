"""What each filter learned: the atlas of its patterns, and its static shape."""

from tfvis.corpus.atlas import browse, static_shapes
from tfvis.corpus.atlas.build import build_atlas
from tfvis.corpus.atlas.paper_choices import FIGURE_5_SENTENCES, figure_6_models, figure_6_panels
from tfvis.corpus.atlas.patterns import PLACEHOLDER
from tfvis.networks.checkpoint.atlas_file import AtlasEntry, Pattern

__all__ = [
    "FIGURE_5_SENTENCES",
    "PLACEHOLDER",
    "AtlasEntry",
    "Pattern",
    "browse",
    "build_atlas",
    "figure_6_models",
    "figure_6_panels",
    "static_shapes",
]
