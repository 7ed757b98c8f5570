"""An epoch of each TF model beside its plain twin, on a dataset's own training rows."""

from collections.abc import Iterator

import torch

from benchmarks.compare import Figure, Work, measure
from tfvis.research.datasets.readers import load_dataset
from tfvis.research.training.corpus import RecipeCorpus
from tfvis.research.training.fit import GuidedTrainer
from tfvis.research.training.recipe import DataSettings, Recipe, VectorSettings, read_recipe
from tfvis.research.training.start import untrained

_PREDICTORS = {"conv": ("the paper's predictor", 3, 2.5), "pointer": ("pointer", 8, 4)}


def figures() -> Iterator[Figure]:
    torch.set_flush_denormal(True)  # as `tfvis train` does
    for title, dataset in (("SST-2", "sst2"), ("Books", "books")):
        corpus = RecipeCorpus(
            load_dataset(dataset), DataSettings.model_validate({"dataset": dataset})
        )
        for architecture in ("dcnn", "mccnn"):
            for predictor, (name, reach, target) in _PREDICTORS.items():
                recipe = _recipe(architecture, predictor, reach)
                ours, twin = (_epoch(each, corpus) for each in (recipe, recipe.plain_twin()))
                work = f"Epoch on {title}, TF-{architecture.upper()}, {name}"
                yield Figure(work, "its twin", *measure(ours, twin, rounds=2), at_most=target)


def _recipe(architecture: str, predictor: str, reach: int) -> Recipe:
    shipped = read_recipe(f"sst2-tf-{architecture}").with_training(guided_filters=0)
    network = {"predictor": predictor, "reach": (reach, *shipped.network.reach[1:])}
    changes = {"network": shipped.network.model_copy(update=network), "vectors": VectorSettings()}
    return shipped.model_copy(update=changes)


def _epoch(recipe: Recipe, corpus: RecipeCorpus) -> Work:
    network, vocabulary = untrained(recipe, corpus, None)
    trainer = GuidedTrainer(network.train(), vocabulary, corpus, recipe)
    batches = trainer.batches(epoch=0)
    return lambda: [trainer.step(batch, progress=0.0) for batch in batches]
