"""From a recipe to a trained model, in memory."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import torch

from tfvis.model import Model
from tfvis.networks.architectures import Network
from tfvis.networks.checkpoint.read import load_checkpoint
from tfvis.networks.checkpoint.write import stored_weights
from tfvis.text.labelled import Dataset
from tfvis.text.tokens import TOKENIZERS
from tfvis.training.corpus import Corpus
from tfvis.training.loop import Trainer
from tfvis.training.origin import Origin, carried_over, rehearsal
from tfvis.training.recipe import Recipe
from tfvis.training.splitting import text_hash
from tfvis.training.start import untrained
from tfvis.training.state import Check


def fit(
    name: str,
    recipe: Recipe,
    dataset: Dataset,
    data_dir: Path | None = None,
    device: torch.device | str = "cpu",
    work_folder: Path | None = None,
    rival: Callable[[Network], Network] | None = None,
    origin: Origin | None = None,
    report: Callable[[list[Check]], None] | None = None,
) -> Model:
    """`rival` makes another network to train, from the recipe's untrained one.

    With an `origin`, training goes on from that model.
    """
    corpus = Corpus(dataset, recipe.data, data_dir, TOKENIZERS[recipe.tokenizer])
    seen: set[int] = set()
    if origin is None:
        network, vocabulary = untrained(recipe, corpus, data_dir)
    else:
        start = load_checkpoint(origin.folder, with_atlas=False)
        network, vocabulary = carried_over(start, origin.pairing, recipe, corpus)
        corpus.taught += rehearsal(start, origin.pairing, recipe.training.seed)
        seen = set(start.seen)
    network = rival(network) if rival else network
    progress = Trainer(network.to(device), vocabulary, corpus, recipe).fit(work_folder, report)
    # So that it is measured as it will be stored.
    network.cpu().requires_grad_(False).load_state_dict(stored_weights(network))
    history = progress.paths
    if recipe.data.dataset == "file":
        seen |= {text_hash(example.tokens) for example in corpus.train + corpus.dev}
    metrics = {
        "chosen_epoch": progress.best_check.epoch,
        "curve": [asdict(check) for check in progress.checks],
    }
    record = recipe.model_dump(mode="json")
    return Model(
        name,
        network,
        corpus.tokenizer,
        vocabulary,
        dataset.labels,
        record,
        metrics,
        history,
        seen=frozenset(seen),
    )
