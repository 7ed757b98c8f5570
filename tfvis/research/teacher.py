"""Makes the teacher's file: fine-tunes an encoder on people's labels, and has it read every text.

    python -m tfvis.research.teacher --device cuda

The file has `with_edits`' columns and two answers, each in eighths of a logit: `side` is
positive − negative, and `neutral` is measured from the mean of those two.
"""

import random
import unicodedata
from collections.abc import Callable
from pathlib import Path

import click
import pandas as pd
import regex
import torch
from torch import Tensor
from tqdm import tqdm

from tfvis.errors import TfvisError
from tfvis.files import check_destination, write_file
from tfvis.folders import DEFAULT_MODEL
from tfvis.model import load
from tfvis.research import datasets
from tfvis.research.texts import as_typed, real_sentences, with_edits
from tfvis.text.labelled import Labelled

FILE = "teacher/answers.parquet"
_RATE, _WARM_UP, _BATCH = 0.000012, 80, 128  # at twice this rate, roberta-large collapsed
Classifier = Callable[[list[str]], Tensor]  # texts in, logits out


def read_answers(data_dir: Path | None) -> pd.DataFrame:
    """With `side` and `neutral` in logits."""
    path = datasets.data_folder(data_dir) / FILE
    if not path.is_file():
        raise TfvisError(f"{path} is missing. Make it: python -m {__name__} --device cuda")
    answers = pd.read_parquet(path)
    return answers.assign(side=answers["side"] / 8, neutral=answers["neutral"] / 8)


def classifier(name: str, device: str, classes: int) -> tuple[torch.nn.Module, Classifier]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name, num_labels=classes)
    model.float().to(device)

    def logits(texts: list[str]) -> Tensor:
        # An encoder hardly knows emoji, so it is given their names.
        named = [regex.sub(r"\p{Extended_Pictographic}", _emoji_name, text) for text in texts]
        batch = tokenizer(named, padding=True, truncation=True, max_length=64, return_tensors="pt")
        with torch.autocast(model.device.type, torch.bfloat16, enabled=device != "cpu"):
            return torch.Tensor.float(model(**batch.to(device)).logits).cpu()

    return model, logits


@torch.inference_mode()
def read_all(logits: Classifier, texts: list[str]) -> Tensor:
    order = torch.tensor([len(text) for text in texts]).argsort()
    batches = tqdm(order.split(4 * _BATCH), "Reading", leave=False)
    return torch.cat([logits([texts[at] for at in b.tolist()]) for b in batches])[order.argsort()]


def fine_tuned(encoder: str, rows: list[Labelled], device: str) -> Classifier:
    """One pass, in which each class counts the same."""
    chance = random.Random(torch.manual_seed(0).initial_seed())
    model, logits = classifier(encoder, device, classes=3)
    optimiser = torch.optim.AdamW(model.train().parameters(), _RATE, (0.9, 0.98), 1e-6)
    labels = torch.tensor([row.label for row in rows])
    weights, batches = 1 / labels.bincount(), torch.randperm(len(rows)).split(_BATCH)
    for step, batch in enumerate(tqdm(batches, "Fine-tuning")):
        optimiser.param_groups[0]["lr"] = _RATE * min(
            (step + 1) / _WARM_UP, 1 - step / len(batches)
        )
        texts = [as_typed(rows[at].text) for at in batch.tolist()]
        said = logits([text.lower() if chance.random() < 0.3 else text for text in texts])
        torch.autograd.backward(torch.nn.functional.cross_entropy(said, labels[batch], weights))
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
    model.eval()
    return logits


def peoples_labels(data_dir: Path | None) -> list[Labelled]:
    def some(rows: list[Labelled], count: int) -> list[Labelled]:
        return random.Random(0).sample(rows, min(count, len(rows)))

    train = datasets.everyday_rows("train", data_dir)
    meals = [Labelled(text, n) for text, n in datasets.meal_reviews(data_dir) if n is not None]
    phrases = datasets.three_way(datasets.sst_phrases(data_dir))
    drawn = some(train["GoEmotions"], 24_000) + some(phrases, 24_000) + some(meals, 3_000)
    return drawn + 3 * train["DynaSent"] + 2 * train["SST"]


def _emoji_name(found: regex.Match[str]) -> str:
    return f" ({unicodedata.name(found[0], '').lower()}) "


@click.command(help=__doc__)
@click.option("--encoder", default="FacebookAI/roberta-large", show_default=True)
@click.option("--device", default="cpu", show_default=True)
@click.option("--data-dir", type=click.Path(path_type=Path))
def main(encoder: str, device: str, data_dir: Path | None) -> None:
    path = datasets.data_folder(data_dir) / FILE
    path.parent.mkdir(parents=True, exist_ok=True)
    check_destination(path, overwrite=False)
    logits = fine_tuned(encoder, peoples_labels(data_dir), device)
    for source, rows in datasets.everyday_rows("dev", data_dir).items():
        said = read_all(logits, [as_typed(row.text) for row in rows]).argmax(1)
        right = said == torch.tensor([row.label for row in rows])
        click.echo(f"{source} dev: {right.float().mean():.1%} right")
    table = with_edits(real_sentences(data_dir), load(DEFAULT_MODEL).vocabulary.words[2:])
    negative, neutral, positive = read_all(logits, list(table["text"])).T
    answers = torch.stack([positive - negative, neutral - (positive + negative) / 2], 1)
    table[["side", "neutral"]] = (8 * answers).round().clamp(-127, 127).to(torch.int8).numpy()
    write_file(path, table.to_parquet(compression="zstd"))
    click.echo(f"Wrote {len(table):,} answers to {path}")


if __name__ == "__main__":
    main()
