# ruff: noqa
# Moved.
from tfvis.folders import (
    ATLAS,
    CONFIG,
    DEFAULT_MODEL,
    FILES,
    VECTOR_DONOR,
    VOCABULARY,
    WEIGHTS,
    default_destination,
    destinations,
    folders_in,
    is_ours,
    locate,
    shipped,
    work_folder,
)
