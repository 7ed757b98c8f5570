"""Makes word vectors as the shipped ones were made: each word alone through a sentence encoder.

    python -m tfvis.research.vectors FILE

`tfvis train --vectors FILE` reads the result, and cuts it to 128 principal components.
"""

from collections import Counter
from pathlib import Path

import click
import torch
from tqdm import trange

from tfvis.files import check_destination, write_file
from tfvis.research.datasets import load_dataset
from tfvis.text.tokens import TOKENIZERS, is_word


@click.command(help=__doc__)
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--encoder", default="sentence-transformers/all-mpnet-base-v2", show_default=True)
@click.option("--words", "size", default=30_000, show_default=True)
@torch.inference_mode()
def main(file: Path, encoder: str, size: int) -> None:
    from transformers import AutoModel, AutoTokenizer
    from wordfreq import top_n_list

    check_destination(file, overwrite=False)
    split = TOKENIZERS[1].split
    # Everyday English, then every word of SST, then IMDB's commonest.
    everyday = (word for entry in top_n_list("en", 18_000) for word in split(entry))
    found = [word for word in everyday if word.isascii() and is_word(word)]
    for name in ("sst1", "imdb"):
        counts = Counter(word for row in load_dataset(name).train for word in split(row.text))
        found += [word for word, _ in counts.most_common()]
    words, lines = list(dict.fromkeys(found))[:size], []
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    for start in trange(0, len(words), 256):
        batch = tokenizer(words[start : start + 256], padding=True, return_tensors="pt")
        states = model(**batch).last_hidden_state.float() * batch["attention_mask"][..., None]
        for word, vector in zip(
            words[start:], torch.nn.functional.normalize(states.sum(1)), strict=False
        ):
            lines.append(" ".join([word, *(f"{value:.5f}" for value in vector.tolist())]))
    write_file(file, "\n".join(lines))


if __name__ == "__main__":
    main()
