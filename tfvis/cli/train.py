"""tfvis train, recipe and atlas"""

from pathlib import Path
from typing import Any

import click

from tfvis.cli import options
from tfvis.errors import TfvisError
from tfvis.files import check_destination
from tfvis.folders import ATLAS, default_destination, locate, shipped

_FOR_A_FILE = ("start", "architecture", "recipe", "ignore")
_FOR_PUBLIC_DATA = ("seed", "epochs", "vectors", "data_dir", "device", "overwrite")


@click.command()
@click.argument("source")
@click.option("--out", type=options.PATH, help="The model's folder (default: where the app looks).")
@click.option("--from", "start", metavar="MODEL", help="For a file: go on from this trained model.")
@click.option("--fresh", is_flag=True, help="A new network, even for a small sentiment file.")
@click.option(
    "--ignore",
    multiple=True,
    metavar="PHRASE",
    help="For a file: take this phrase out of all that the model reads. May be repeated.",
)
@click.option("--architecture", type=click.Choice(["dcnn", "mccnn"]), help="Default: mccnn.")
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
def train(source: str, out: Path | None, twin: bool, **given: Any) -> None:
    """Train a model. SOURCE is a labelled file, a built-in recipe's name, or a .toml recipe.

    The same command again resumes an interrupted run.
    """
    path = Path(source)
    is_table = path.exists() and not path.is_dir() and path.suffix.lower() != ".toml"
    # Before torch is imported, so that a bad file is refused at once.
    rows = options.read_rows(path, given) if is_table else None

    from tfvis.training import RECIPES, Choices, plan, read_recipe, training_report

    out = out or default_destination(Path(source.removesuffix(".gz")).stem, twin)
    if rows:
        job = plan(rows, out, twin, **{name: given[name] for name in Choices.__annotations__})
        options.echo("\nNote: ".join([rows.summary(), *job.notes]), err=True)
        models = job.run()
    else:
        from tfvis.research.train import recipe_path, train_recipe

        if read_recipe(RECIPES.get(source) or recipe_path(source)).is_for_a_file:
            raise TfvisError(f"{source} needs a file. Run: tfvis train FILE --recipe {source}")
        for name in filter(given.get, _FOR_A_FILE):
            flag = "--from" if name == "start" else f"--{name}"
            raise TfvisError(f"{source} is a recipe, and {flag} is only for a file of your own.")
        models = train_recipe(source, out, twin=twin, **{n: given[n] for n in _FOR_PUBLIC_DATA})
    for folder, model in models.items():
        options.echo(f"Saved {folder}\n{training_report(model)}")
        if folder.name in shipped() and (own := folder.resolve()) != shipped()[folder.name]:
            click.echo(f"Note: {folder.name} means a shipped model. Open yours as {own}", err=True)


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
def atlas(model: str, file: Path | None, overwrite: bool, **given: Any) -> None:
    """Add a filter atlas to a checkpoint, from FILE or else from its recipe's dataset."""
    from tfvis.checkpoint import save_atlas
    from tfvis.corpus.atlas import build_atlas
    from tfvis.model import load

    checkpoint = load(model, with_atlas=False)
    check_destination(locate(model) / ATLAS, overwrite)
    dataset = checkpoint.recipe.get("data", {}).get("dataset", "file")
    if file:
        rows = options.read_rows(file, given)
        options.echo(rows.summary(), err=True)
        texts = rows.texts[rows.usable(checkpoint.tokenizer)].tolist()
    elif dataset == "file":
        raise TfvisError(f"Name the file that {checkpoint.name} was trained on.")
    else:
        from tfvis.research.measure import atlas_texts

        texts = atlas_texts(checkpoint, given["data_dir"])
    built = build_atlas(checkpoint, texts, public=not file)
    save_atlas(built, locate(model), overwrite)
    click.echo(f"Added an atlas of {len(built.filters)} filters, from {built.texts:,} texts.")
