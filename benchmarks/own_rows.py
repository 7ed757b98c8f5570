"""What `tfvis.train` makes of a small file, beside the baseline: python -m benchmarks.own_rows"""

import random
from collections.abc import Iterator

import numpy as np
import pandas as pd

import tfvis
from tfvis.corpus.baseline import baseline_answers
from tfvis.research.datasets import everyday_rows, find, load_dataset
from tfvis.text.labelled import THREE_WAY_SENTIMENT, Dataset, Labelled

_TUNED_ON = 4_500  # the first of Banking77's shuffled texts, which chose the default settings


def _tasks() -> Iterator[tuple[str, list[Labelled], list[Labelled]]]:
    table = pd.read_csv(find("banking77/train.csv")).drop_duplicates("text")
    requests = list(map(Labelled, table["text"], pd.factorize(table["category"])[0].tolist()))
    random.Random(1).shuffle(requests)
    yield "Banking77", requests[_TUNED_ON:][:1_500], requests[_TUNED_ON:][1_500:]
    train, test = everyday_rows("train")["GoEmotions"], everyday_rows("dev")["GoEmotions"]
    for name, dataset, size in (
        ("TREC", load_dataset("trec"), 1_500),
        ("GoEmotions", Dataset(THREE_WAY_SENTIMENT, train, [], test), 1_500),
        ("Kitchen", load_dataset("kitchen"), 500),
    ):
        yield name, random.Random(0).sample(dataset.train, size), dataset.test


def main() -> None:
    for name, train, test in _tasks():
        texts, labels = [row.text for row in train], [row.label for row in train]
        asked, truth = [row.text for row in test], np.array([row.label for row in test])
        model = tfvis.train(texts, labels, fresh=True)
        ours = model.predict(asked)["label"].astype(int) == truth
        tokens = [[*map(model.tokenizer.split, part)] for part in (texts, asked)]
        baseline = baseline_answers(tokens[0], labels, tokens[1]) == truth
        print(
            f"| {name} | {len(model.labels)} | {len(train):,} | {len(test):,} "
            f"| {100 * ours.mean():.1f} | {100 * baseline.mean():.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
