"""How the shipped models and the Evidence page are made.

Loading a model and explaining with it import none of this.
"""

from tfvis.research.datasets.samples import SAMPLES, Sample

__all__ = ["SAMPLES", "Sample"]
