"""From a recipe to a trained model, in memory."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor

from tfvis.model import Model
from tfvis.networks.architectures import MCCNN, Network, Pass
from tfvis.research.training.corpus import GuidedExample, RecipeCorpus
from tfvis.research.training.guide import cue_loss, guide_loss, say_loss
from tfvis.research.training.rare_emoji import fit_rare_emoji
from tfvis.research.training.recipe import Recipe
from tfvis.research.training.start import untrained
from tfvis.text.labelled import Dataset
from tfvis.text.tokens import TOKENIZERS
from tfvis.text.vocabulary import PADDING, Vocabulary
from tfvis.training.trainer import Trainer


def fit(
    name: str,
    recipe: Recipe,
    dataset: Dataset,
    data_dir: Path | None = None,
    device: str = "cpu",
    work_folder: Path | None = None,
    rival: Callable[[Network], Network] | None = None,
) -> Model:
    """`rival` makes another network to train, from the recipe's untrained one."""
    corpus = RecipeCorpus(dataset, recipe.data, data_dir, TOKENIZERS[recipe.tokenizer])
    network, vocabulary = untrained(recipe, corpus, data_dir)
    network = rival(network) if rival else network
    progress = GuidedTrainer(network.to(device), vocabulary, corpus, recipe).fit(work_folder)
    if recipe.data.real and recipe.data.real.emoji:
        fit_rare_emoji(network, vocabulary, data_dir)
    records = recipe.model_dump(mode="json"), progress.record, progress.paths
    return Model(name, network, corpus.tokenizer, vocabulary, dataset.labels, *records)


class GuidedTrainer(Trainer[GuidedExample]):
    def __init__(
        self, network: Network, vocabulary: Vocabulary, corpus: RecipeCorpus, recipe: Recipe
    ) -> None:
        self.guide, self.checks_per_epoch = recipe.training, recipe.training.checks_per_epoch
        super().__init__(network, vocabulary, corpus, recipe.training)
        if recipe.training.class_weights:
            self.class_weights = torch.tensor(recipe.training.class_weights)
        if recipe.network.neutral:
            self.keeps_best = False  # dev holds too little far negation to choose by
        self.key_rows, self.blank_rows = (
            torch.tensor(vocabulary.encode(words), dtype=torch.long, device=self.device)
            for words in (corpus.key_words, recipe.vectors.blank)
        )

    def learning_rate_of(self, parameter: str) -> float:
        is_bias = re.fullmatch(r"conv.*\.(bias|prior)|neutral", parameter)
        own_rate = self.guide.bias_learning_rate if is_bias else None
        return own_rate or super().learning_rate_of(parameter)

    def padded(self, batch: list[GuidedExample]) -> tuple[Tensor, Tensor]:
        """A blank token is read from the padding's row, which no gradient reaches."""
        rows, lengths = super().padded(batch)
        return rows.masked_fill(torch.isin(rows, self.blank_rows), PADDING), lengths

    def forward(self, batch: list[GuidedExample]) -> Pass:
        if not self.guide.hold_adjectives:
            return super().forward(batch)
        denials = torch.tensor([[example.reverses] for example in batch], device=self.device)

        def hold(_table: object, rows: tuple[Tensor], vectors: Tensor) -> Tensor:
            held = denials & torch.isin(rows[0], self.key_rows)
            return vectors.detach().where(held[..., None], vectors)

        with self.network.words.register_forward_hook(hold):
            return super().forward(batch)

    def extra_terms(
        self, result: Pass, batch: list[GuidedExample], progress: float
    ) -> Iterator[Tensor]:
        guide, weight = self.guide, self.guide.guide_weight
        if guide.guided_filters:
            yield weight * guide_loss(result.convs["conv1"], batch, guide.guided_filters)
        if guide.guided_cues:
            assert isinstance(self.network, MCCNN)
            banks = result.convs["conv1"][: len(guide.guided_cues)]
            yield weight * cue_loss(banks, batch, guide.guided_cues)
            yield weight * len(batch) * say_loss(banks, self.network.output)
        if guide.side_weight:
            ends = result.logits.new_tensor([example.target[::2] for example in batch])
            yield -guide.side_weight * (ends * result.logits[:, ::2].log_softmax(1)).sum()
        yield from super().extra_terms(result, batch, progress)
