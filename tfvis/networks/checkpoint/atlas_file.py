# ruff: noqa
# Moved.
from tfvis.networks.atlas_file import (
    ATLAS_VERSION,
    MATTERS_IN,
    STRONG_EFFECT,
    Atlas,
    AtlasEntry,
    Pattern,
)
