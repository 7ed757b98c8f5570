"""From a recipe's name to a checkpoint folder: train, measure, build the atlas, save."""

from dataclasses import replace
from pathlib import Path

from tfvis.cards.metrics import measure
from tfvis.corpus.atlas.build import build_atlas
from tfvis.errors import TfvisError
from tfvis.model import Model, load
from tfvis.networks.checkpoint.shelf import destinations, locate, work_folder
from tfvis.networks.checkpoint.write import save_checkpoint
from tfvis.research.datasets.readers import load_dataset
from tfvis.research.sentiment.people import peoples_labels
from tfvis.research.sentiment.scorecard import everyday_failures, scorecard
from tfvis.research.training.fit import fit
from tfvis.research.training.real_captures import real_captures
from tfvis.research.training.recipe import read_recipe
from tfvis.text.labelled import Dataset
from tfvis.training.running.claims import training_into


def train_recipe(
    name_or_path: str,
    folder: Path,
    *,
    twin: bool = False,
    seed: int | None = None,
    epochs: int | None = None,
    vectors: str | Path | None = None,
    data_dir: Path | None = None,
    device: str = "cpu",
    overwrite: bool = False,
) -> dict[Path, Model]:
    """None is saved until all are trained, so the same call again resumes an interrupted one."""
    changes = {key: n for key, n in (("seed", seed), ("epochs", epochs)) if n is not None}
    recipe = read_recipe(name_or_path).with_training(**changes)
    if vectors is not None:
        if recipe.vectors.second_table == "tuned":
            raise TfvisError(f"{name_or_path} builds on the shipped vectors, and takes no others.")
        from_file = recipe.vectors.model_copy(update={"source": "file", "file": str(vectors)})
        recipe = recipe.model_copy(update={"vectors": from_file})
    recipes = dict(zip(destinations(folder, twin), (recipe, recipe.plain_twin()), strict=False))
    models = {}
    with training_into(recipes, device, overwrite):
        dataset = named_dataset(recipe.data.dataset, data_dir)
        for place, own in recipes.items():
            model = fit(place.name, own, dataset, data_dir, device, work_folder(place))
            models[place] = measured(model, data_dir)
        for place, model in models.items():
            save_checkpoint(model, place, overwrite)
    return models


def named_dataset(name: str, data_dir: Path | None) -> Dataset:
    return peoples_labels(data_dir).pooled() if name == "everyday" else load_dataset(name, data_dir)


def measured(model: Model, data_dir: Path | None) -> Model:
    """With its card's figures and its atlas, both from its recipe's dataset."""
    dataset = named_dataset(model.recipe["data"]["dataset"], data_dir)
    metrics = model.metrics | measure(model, dataset)
    if model.network.config.neutral:
        del metrics["dev_accuracy"]  # it keeps its last weights, so dev chose nothing
    return replace(model, metrics=metrics, atlas=build_atlas(model, atlas_texts(model, data_dir)))


def measure_again(name_or_folder: str, data_dir: Path | None, overwrite: bool) -> Model:
    """Also gives the figures that need other datasets and other systems."""
    model = load(name_or_folder)
    if model.recipe.get("data", {}).get("dataset", "file") == "file":
        raise TfvisError(
            f"{model.name} was not trained on a public dataset. Evaluate it on a file."
        )
    figures: dict[str, object] = {}
    if model.has_offsets:
        figures["real_captures"] = real_captures(model, data_dir)
    if model.network.config.neutral:
        figures["scorecard"] = scorecard(model, data_dir)
        figures["everyday_failures"] = everyday_failures(model)
    model = measured(replace(model, metrics=model.metrics | figures), data_dir)
    if overwrite:
        save_checkpoint(model, locate(name_or_folder), overwrite=True)
    return model


def atlas_texts(model: Model, data_dir: Path | None) -> list[str]:
    name = model.recipe["data"]["dataset"]
    if name == "everyday":
        # Not GoEmotions: an atlas is shown in class, and Reddit's comments are often obscene.
        train = peoples_labels(data_dir).train
        return [row.text for row in train["sst"] + train["dynasent"]]
    return [row.text for row in load_dataset(name, data_dir).train]
