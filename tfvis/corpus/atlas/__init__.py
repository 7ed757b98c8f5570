"""What each filter learned: the atlas of its patterns, and its shape."""

from tfvis.corpus.atlas.browse import filter_table, gapped_phrases, matters_rule, search, words_of
from tfvis.corpus.atlas.build import PLACEHOLDER, build_atlas
from tfvis.corpus.atlas.shapes import FILTER, dynamic_moves, shape_svgs, span_changes, training_path
from tfvis.networks.atlas_file import STRONG_EFFECT, AtlasEntry

__all__ = [
    "FILTER",
    "PLACEHOLDER",
    "STRONG_EFFECT",
    "AtlasEntry",
    "build_atlas",
    "dynamic_moves",
    "filter_table",
    "gapped_phrases",
    "matters_rule",
    "search",
    "shape_svgs",
    "span_changes",
    "training_path",
    "words_of",
]
