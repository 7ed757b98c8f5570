"""tfvis train, recipe and atlas"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tfvis.cli import options
from tfvis.errors import TfvisError
from tfvis.files import check_destination
from tfvis.folders import ATLAS, default_destination, locate, shipped

if TYPE_CHECKING:
    from tfvis.model import Model
    from tfvis.tables import Rows

_FOR_A_FILE = {
    "start": "--from",
    "architecture": "--architecture",
    "recipe": "--recipe",
    "ignore": "--ignore",
}


@click.command()
@click.argument("source")
@click.option(
    "--out", type=options.PATH, help="The checkpoint folder (default: where the app looks)."
)
@click.option("--from", "start", metavar="MODEL", help="For a file: go on from this trained model.")
@click.option(
    "--fresh",
    is_flag=True,
    help="Start afresh. A small sentiment file otherwise starts from the default model.",
)
@click.option(
    "--ignore",
    multiple=True,
    metavar="PHRASE",
    help="For a file: take this phrase out of all that the model reads. May be repeated.",
)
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
@options.overwrite
@options.data_dir
@options.table
def train(source: str, out: Path | None, device: str, overwrite: bool, **given: Any) -> None:
    """Train a model. SOURCE is a labelled file, a built-in recipe's name, or a .toml recipe.

    The same command again resumes an interrupted run.
    """
    path = Path(source)
    is_table = path.exists() and not path.is_dir() and path.suffix.lower() != ".toml"
    # Before torch is imported, so that a bad file is refused at once.
    rows = options.read_rows(path, **given) if is_table else None

    from tfvis.training import training_report

    out = out or default_destination(Path(source.removesuffix(".gz")).stem, given["twin"])
    if rows is None:
        models = _on_public_data(source, out, device, overwrite, given)
    else:
        models = _on_rows(rows, out, device, overwrite, given)
    for folder, model in models.items():
        options.echo(f"Saved {folder}\n{training_report(model)}")
        if folder.name in shipped() and folder.resolve() != shipped()[folder.name]:
            click.echo(
                f"Note: {folder.name} means a shipped model. Open yours as {folder.resolve()}",
                err=True,
            )


def _on_rows(
    rows: "Rows", out: Path, device: str, overwrite: bool, given: dict[str, Any]
) -> "dict[Path, Model]":
    from tfvis.training import Choices, plan

    job = plan(Choices.checked(**{name: given[name] for name in Choices.model_fields}), out, rows)
    job.check(device, overwrite)  # first, so that a refusal is the only line
    options.echo(rows.summary(), err=True)
    for note in job.notes:
        options.echo(f"Note: {note}", err=True)
    if job.origin and not given["start"]:
        click.echo("Note: --fresh trains a new network instead.", err=True)
    return job.run(device, overwrite)


def _on_public_data(
    source: str, out: Path, device: str, overwrite: bool, given: dict[str, Any]
) -> "dict[Path, Model]":
    from tfvis.research.train import recipe_path, train_recipe
    from tfvis.training import RECIPES, read_recipe

    path = RECIPES.get(source) or recipe_path(source)  # a mistyped name is reported first
    if read_recipe(path).is_for_a_file:
        raise TfvisError(
            f"{source} is a recipe for a file. Run: tfvis train FILE --recipe {source}"
        )
    for name, flag in _FOR_A_FILE.items():
        if given[name]:
            raise TfvisError(f"{source} is a recipe, and {flag} is only for a file of your own.")
    chosen = {name: given[name] for name in ("twin", "seed", "epochs", "vectors", "data_dir")}
    return train_recipe(source, out, device=device, overwrite=overwrite, **chosen)


@click.command()
@click.argument("name", required=False)
def recipe(name: str | None) -> None:
    """Print a built-in recipe, to copy and edit. With no NAME, list them."""
    from tfvis.research.train import RECIPES as PUBLIC_RECIPES
    from tfvis.research.train import recipe_path
    from tfvis.training import RECIPES

    if name:
        click.echo((RECIPES.get(name) or recipe_path(name)).read_text("utf-8").rstrip())
    else:
        click.echo("\n".join([*RECIPES, *PUBLIC_RECIPES]))


@click.command()
@click.argument("model")
@click.argument("file", type=options.PATH, required=False)
@options.overwrite
@options.data_dir
@options.table
def atlas(
    model: str, file: Path | None, overwrite: bool, data_dir: Path | None, **table: Any
) -> None:
    """Add a filter atlas to a checkpoint, from FILE or else from its recipe's dataset."""
    from tfvis.checkpoint import save_atlas
    from tfvis.corpus.atlas import build_atlas
    from tfvis.model import load
    from tfvis.tables import tokens_or_problem

    checkpoint = load(model, with_atlas=False)
    check_destination(locate(model) / ATLAS, overwrite)
    dataset = checkpoint.recipe.get("data", {}).get("dataset", "file")
    if file:
        rows = options.read_rows(file, **table)
        options.echo(rows.summary(), err=True)
        cells = zip(rows.texts, rows.problems, strict=True)
        texts = [cell[0] for cell in cells if tokens_or_problem(*cell, checkpoint.tokenizer)[0]]
    elif dataset == "file":
        raise TfvisError(f"Name the file that {checkpoint.name} was trained on.")
    else:
        from tfvis.research.measure import atlas_texts

        texts = atlas_texts(checkpoint, data_dir)
    built = build_atlas(checkpoint, texts, public=not file)
    save_atlas(built, locate(model), overwrite)
    click.echo(f"Added an atlas of {len(built.filters)} filters, from {built.texts:,} texts.")
