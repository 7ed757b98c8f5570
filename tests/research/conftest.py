import json
import random
import tarfile
import zipfile

import pandas as pd
import pytest

THINGS = ["the soup", "the room", "this film", "our waiter"]
WORDS = [
    ["awful", "dirty", "boring", "weak"],
    ["indoors", "downstairs"],
    ["great", "nice", "smart"],
]


@pytest.fixture(scope="session")
def small_data(tmp_path_factory):
    """Every file that the default recipe reads, in its upstream format, with made-up sentences."""
    folder, chance = tmp_path_factory.mktemp("data"), random.Random(0)

    def write(name, lines):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")

    def rows(ending="", count=60):
        sides = [at % 3 for at in range(count)]
        return [(f"{chance.choice(THINGS)} is {chance.choice(WORDS[n])}{ending}", n) for n in sides]

    for split, ending in (("train", ""), ("dev", " today"), ("test", " tonight")):
        trees = (f"({2 * n} {' '.join(f'(2 {w})' for w in t.split())})" for t, n in rows(ending))
        write(f"sst/{split}.txt", trees)
        write(f"goemotions/{split}.tsv", (f"{t}\t{n}\tid" for t, n in rows(ending)))
    write("goemotions/labels.txt", ["anger", "neutral", "joy"])
    names = ["negative", "neutral", "positive"]
    hard = (f"{t},{names[n]},r1" for t, n in rows(" here"))
    write("dynasent/val_all.csv", ["sentence,label,source", *hard])
    write("uci_sentences/amazon_cells_labelled.txt", (f"{t}\t{n // 2}" for t, n in rows(" again")))
    write("banking77/train.csv", ["text,category", "Where is my card?,card"])
    for name in ("subj/plot.tok.gt9.5000", "yelp/sentiment.dev.0", "yelp/sentiment.dev.1"):
        write(name, (text for text, _ in rows(" today") + rows(" now")))
    for side in (0, 1):
        write(f"yelp/sentiment.test.{side}", (f"{text} , so {WORDS[n][0]} ." for text, n in rows()))
    for name in ("train_5500", "TREC_10"):
        write(f"trec/{name}.label", ["HUM:ind Who wrote it ?", "LOC:city Where is it ?"] * 400)
    for domain in ("books", "dvd", "electronics", "kitchen_housewares"):
        for split in ("train", "test"):
            write(f"amazon/{domain}.task.{split}", ["1\tthe lid fits well ."] * 201)
    write("imdb/aclImdb/train/pos/1.txt", ["A fine film. I saw it twice."])
    with tarfile.open(folder / "imdb/aclImdb.tar.gz", "w:gz") as archive:
        archive.add(folder / "imdb/aclImdb", "aclImdb")
    (folder / "cebab").mkdir()
    meals = [{"description": t, "review_majority": str(2 * n + 1)} for t, n in rows()]
    with zipfile.ZipFile(folder / "cebab/CEBaB-v1.1.zip", "w") as archive:
        archive.writestr("CEBaB-v1.1/train_inclusive.json", json.dumps(meals))

    answers = []
    for side, words in zip((-48, 0, 48), WORDS, strict=True):
        neutral = -8 if side else 24
        for word in words:
            answers.append(("crop", word, side, neutral))
            for thing in THINGS:
                answers.append(("real", f"{thing} is very {word}.", side, neutral))
                answers.append(("real", f"{thing} is not so {word}.", -side, neutral))
                answers.append(("real", f"in the end, {thing} was mostly {word}.", side, neutral))
    answers += [("crop", text, 0, 24) for text in ("on tuesday", "at the door", "my cousin says")]
    (folder / "teacher").mkdir()
    table = pd.DataFrame(answers, columns=["edit", "text", "side", "neutral"])
    table.assign(source="yelp").to_parquet(folder / "teacher/answers.parquet")
    return folder
