"""What is quoted from Xiao et al. (2018): Figure 5's sentences, and Tables 2 and 3."""

import pandas as pd

# Each with the two words that the paper's filter reads in it. They are in SST's train split.
FIGURE_5_PAIRS = {
    'a screenplay more ingeniously constructed than "memento"': ("more", "than"),
    "s1m0ne's satire is not subtle, but it is effective": ("but", "effective"),
    "it's tough to watch, but it's a fantastic movie.": ("but", "fantastic"),
}

DATASETS = {
    "sst1": "SST-1",
    "sst2": "SST-2",
    "imdb": "IMDB",
    "subj": "SUBJ",
    "trec": "TREC",
    "books": "Books",
    "electronics": "Electronics",
    "dvds": "DVDs",
    "kitchen": "Kitchen",
}
AMAZON = ("books", "electronics", "dvds", "kitchen")

_NA = float("nan")
TABLE_2 = pd.DataFrame.from_dict(
    {
        "nbow": (42.4, 80.5, 83.6, 91.3, 88.2, _NA, _NA, _NA, _NA),
        "rntn": (45.7, 85.4, _NA, _NA, _NA, _NA, _NA, _NA, _NA),
        "pv": (44.6, 82.7, 91.7, 90.5, 91.8, _NA, _NA, _NA, _NA),
        "tree-lstm": (50.6, 86.5, _NA, _NA, _NA, _NA, _NA, _NA, _NA),
        "lstm": (45.9, 85.8, 88.5, 91.6, 92.5, 79.5, 80.5, 81.7, 78.0),
        "bilstm": (46.4, 86.1, 89.9, 90.1, 92.7, 81.0, 78.5, 80.5, 81.2),
        "mgnc-cnn": (48.7, 88.3, _NA, 94.1, _NA, _NA, _NA, _NA, _NA),
        "dcnn": (48.5, 86.8, 88.6, 93.6, 93.0, 79.7, 80.4, 81.6, 77.8),
        "mccnn": (47.4, 88.1, 89.7, 93.2, 92.2, 79.9, 77.0, 81.2, 77.7),
        "tf-dcnn": (48.8, 88.1, 89.9, 95.0, 93.2, 82.0, 81.7, 81.3, 81.2),
        "tf-mccnn": (49.1, 88.5, 90.3, 94.2, 93.5, 81.5, 81.1, 81.6, 81.4),
    },
    orient="index",
    columns=list(DATASETS),
)
# DCNN on DVDs is 81.6 in Table 2 and 81.7 here, as printed.
TABLE_3 = pd.DataFrame.from_dict(
    {
        "dcnn": (79.7, 80.4, 81.7, 77.8),
        "dcnn-2-2": (81.7, 81.3, 81.3, 81.1),
        "dcnn-pooling": (81.1, 80.9, 81.3, 80.5),
        "tf-dcnn": (82.0, 81.7, 81.3, 81.2),
        "dcnn-2-0": (81.6, 80.9, 81.0, 81.0),
        "dcnn-0-2": (80.3, 80.8, 79.9, 79.6),
        "mccnn": (79.9, 77.0, 81.2, 77.7),
        "mccnn-10": (81.2, 80.6, 81.6, 80.9),
        "tf-mccnn": (81.5, 81.1, 81.6, 81.4),
    },
    orient="index",
    columns=list(AMAZON),
)
