"""tfvis train, recipe and atlas"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.cli import options
from tfvis.errors import TfvisError
from tfvis.files import default_models_folder

if TYPE_CHECKING:
    from tfvis.datasets.readers import Dataset
    from tfvis.training.recipe import Recipe


@click.command()
@click.argument("source")
@click.option(
    "--out", type=options.PATH, help="The checkpoint folder (default: where the app looks)."
)
@click.option(
    "--architecture", type=click.Choice(["dcnn", "mccnn"]), help="For a file (default: mccnn)."
)
@click.option("--recipe", "file_recipe", help="For a file: a recipe in place of the default.")
@click.option(
    "--vectors", type=click.Path(exists=True, dir_okay=False), help="A word2vec or GloVe file."
)
@click.option("--twin", is_flag=True, help="Also train the plain twin, into OUT-twin.")
@click.option("--seed", type=click.IntRange(0, 2**31))
@click.option("--epochs", type=click.IntRange(1))
@click.option("--device", default="cpu", show_default=True)
@click.option("--overwrite", is_flag=True, help="Replace a checkpoint that is already there.")
@options.data_dir
@options.table
def train(source: str, out: Path | None, twin: bool, **given: Any) -> None:
    """Train a model. SOURCE is a labelled file, a built-in recipe's name, or a .toml recipe.

    The same command again resumes an interrupted run.
    """
    import torch

    from tfvis.api import training
    from tfvis.cards.card import held_out_summary
    from tfvis.checkpoint.shelf import twin_folder
    from tfvis.checkpoint.write import check_destination

    torch.set_flush_denormal(True)  # vanishing gradients otherwise slow a CPU severalfold
    out = out or default_models_folder() / Path(source).stem
    folders = [out, twin_folder(out)][: 1 + twin]
    for folder in folders:
        check_destination(folder, given["overwrite"])
    chosen, dataset = _recipe_and_dataset(source, given)
    settings = {name: given[name] for name in ("data_dir", "device", "overwrite")}
    recipes = dict(zip(folders, (chosen, chosen.plain_twin()), strict=False))
    for folder, model in training.train(recipes, dataset, **settings).items():
        click.echo(f"Saved {folder}\n{held_out_summary(model)}")
        recall = ", ".join(f"{k} {v}%" for k, v in model.metrics["test_recall"].items())
        click.echo(f"Recall: {recall}")


def _recipe_and_dataset(source: str, given: dict[str, Any]) -> tuple["Recipe", "Dataset"]:
    from tfvis.api.training import for_file
    from tfvis.datasets.readers import load_dataset
    from tfvis.tables.own import split_for_training
    from tfvis.training.recipe import read_recipe, recipe_names

    is_recipe = source in recipe_names() or source.lower().endswith(".toml")
    if not is_recipe and not Path(source).exists():
        names = ", ".join(recipe_names())
        raise TfvisError(f"{source} is neither a file nor a built-in recipe ({names}).")
    if is_recipe + bool(given["file_recipe"]) + bool(given["architecture"]) > 1:
        raise TfvisError("A recipe sets the architecture, so give only one of the two, once.")
    default = f"file-{given['architecture'] or 'mccnn'}"
    chosen = read_recipe(source if is_recipe else given["file_recipe"] or default)
    changes = {name: given[name] for name in ("seed", "epochs") if given[name] is not None}
    chosen = chosen.with_training(**changes)
    if given["vectors"]:
        vectors = chosen.vectors.model_copy(update={"source": "file", "file": given["vectors"]})
        chosen = chosen.model_copy(update={"vectors": vectors})
    if not is_recipe:
        own = options.read_texts(Path(source), **given)
        dataset = split_for_training(own, chosen.training.seed)
        if unused := len(own.texts) - sum(map(len, (dataset.train, dataset.dev, dataset.test))):
            click.echo(f"Note: {unused:,} row(s) have no label or no usable text.", err=True)
        return for_file(chosen, Path(source).name, own.chosen.text, dataset), dataset
    if chosen.data.dataset == "file":
        raise TfvisError(
            f"{source} is a recipe for a file. Run: tfvis train FILE --recipe {source}"
        )
    return chosen, load_dataset(chosen.data.dataset, given["data_dir"])


@click.command()
@click.argument("name", required=False)
def recipe(name: str | None) -> None:
    """Print a built-in recipe, to copy and edit. With no NAME, list them."""
    from tfvis.training.recipe import recipe_names, recipe_path

    click.echo(recipe_path(name).read_text("utf-8").rstrip() if name else "\n".join(recipe_names()))


@click.command()
@click.argument("model")
@click.argument("file", type=options.PATH, required=False)
@options.data_dir
@options.table
def atlas(model: str, file: Path | None, data_dir: Path | None, **table: Any) -> None:
    """Add a filter atlas to a checkpoint, from FILE or else from its recipe's dataset."""
    from tfvis.atlas.build import build_atlas
    from tfvis.checkpoint.read import load_checkpoint
    from tfvis.checkpoint.shelf import locate
    from tfvis.checkpoint.write import save_atlas
    from tfvis.datasets.readers import load_dataset
    from tfvis.tables.own import tokens_or_problem

    checkpoint = load_checkpoint(model, with_atlas=False)
    dataset = checkpoint.recipe.get("data", {}).get("dataset", "file")
    if file:
        own = options.read_texts(file, **table)
        rows = zip(own.texts, own.problems, strict=True)
        texts = [
            text
            for text, problem in rows
            if not tokens_or_problem(text, problem, checkpoint.tokenizer)[1]
        ]
    elif dataset == "file":
        raise TfvisError(f"Name the file that {checkpoint.name} was trained on.")
    else:
        texts = [row.text for row in load_dataset(dataset, data_dir).train]
    built = build_atlas(checkpoint, texts)
    save_atlas(built, locate(model))
    click.echo(f"Added an atlas of {len(built.filters)} filters, from {built.texts:,} texts.")
