"""tfvis train, recipe and atlas"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.cli import options
from tfvis.errors import TfvisError
from tfvis.networks.checkpoint.shelf import default_destination, locate, shipped

if TYPE_CHECKING:
    from tfvis.tables.own import OwnTexts
    from tfvis.training.running.jobs import Job


@click.command()
@click.argument("source")
@click.option(
    "--out", type=options.PATH, help="The checkpoint folder (default: where the app looks)."
)
@click.option("--from", "start", metavar="MODEL", help="For a file: go on from this trained model.")
@click.option(
    "--architecture", type=click.Choice(["dcnn", "mccnn"]), help="For a file (default: mccnn)."
)
@click.option("--recipe", help="For a file: a recipe in place of the default.")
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
def train(source: str, out: Path | None, device: str, overwrite: bool, **given: Any) -> None:
    """Train a model. SOURCE is a labelled file, a built-in recipe's name, or a .toml recipe.

    The same command again resumes an interrupted run.
    """
    path = Path(source)
    is_table = path.exists() and not path.is_dir() and path.suffix.lower() != ".toml"
    # Before torch is imported, so that a bad file is refused at once.
    own = options.read_texts(path, **given) if is_table else None

    from tfvis.cards.card import held_out_summary

    name = Path(source.removesuffix(".gz")).stem
    job = _plan(source, own, out or default_destination(name, given["twin"]), given)
    job.check(device, overwrite)
    if own is not None:
        click.echo(own.summary(), err=True)
    for note in job.notes:
        click.echo(f"Note: {note}", err=True)
    for folder, model in job.run(given["data_dir"], device, overwrite).items():
        click.echo(f"Saved {folder}\n{held_out_summary(model)}")
        recall = ", ".join(f"{k} {v}%" for k, v in model.metrics["test_recall"].items())
        click.echo(f"Recall: {recall}")
        if folder.name in shipped() and folder.resolve() != shipped()[folder.name]:
            click.echo(
                f"Note: {folder.name} means a shipped model. Open yours as {folder.resolve()}",
                err=True,
            )


def _plan(source: str, own: "OwnTexts | None", folder: Path, given: dict[str, Any]) -> "Job":
    from tfvis.training.recipe import recipe_path
    from tfvis.training.running.planning import Choices, plan_for_dataset, plan_for_texts

    chosen = {name: given[name] for name in Choices.model_fields}
    if own is not None:
        return plan_for_texts(Choices.checked(**chosen), folder, own, Path(source).name)
    recipe_path(source)  # a mistyped name is the likelier mistake, so it is reported first
    if given["recipe"]:
        raise TfvisError(f"{source} is itself a recipe, so it needs no --recipe.")
    return plan_for_dataset(
        Choices.checked(**chosen | {"recipe": source}), folder, given["data_dir"]
    )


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
    from tfvis.corpus.atlas.build import build_atlas
    from tfvis.model import Model
    from tfvis.networks.checkpoint.read import load_checkpoint
    from tfvis.networks.checkpoint.write import save_atlas
    from tfvis.research.datasets.readers import load_dataset
    from tfvis.tables.own import tokens_or_problem

    checkpoint = Model.of(load_checkpoint(model, with_atlas=False))
    dataset = checkpoint.recipe.get("data", {}).get("dataset", "file")
    if file:
        own = options.read_texts(file, **table)
        click.echo(own.summary(), err=True)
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
