"""The three-way teacher: a small transformer that learns people's labels, then labels more text.

Its training and its answers are both kept in the cache, so a stopped run resumes.
"""

import hashlib
import json
import random
from functools import cache
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn
from tqdm import tqdm

from tfvis.files import cache_folder, write_file
from tfvis.research.sentiment.people import peoples_labels
from tfvis.text.labelled import Labelled

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# Rows of each class that it reads from each dataset. A dataset with fewer rows is read again.
_ROWS_A_CLASS = {"goemotions": 7_500, "dynasent": 2_600, "cebab": 1_300, "sst": 1_500}
_LEARNING_RATE = 1.5e-4
_BATCH, _MAX_TOKENS = 32, 64
_SAVE_EVERY = 200
_CACHE_CHUNK = 5_000


class Teacher(nn.Module):
    def __init__(self) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        # One pass overfits little, and dropout is slow on a CPU.
        self.encoder = AutoModel.from_pretrained(
            ENCODER, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        ).float()
        self.encoder.embeddings.requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, 3)

    def forward(self, texts: list[str]) -> Tensor:
        batch = self.tokenizer(
            texts, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt"
        )
        real = batch["attention_mask"][..., None]
        logits: Tensor = self.head((self.encoder(**batch)[0] * real).sum(1) / real.sum(1))
        return logits

    def by_length(self, texts: list[str]) -> Tensor:
        """The texts' numbers, shortest first, so that a batch holds little padding."""
        lengths = [len(ids) for ids in self.tokenizer(texts)["input_ids"]]
        return torch.tensor(lengths).argsort(stable=True)


def teacher_logits(texts: list[str], data_dir: Path | None = None) -> Tensor:
    """(texts, 3): the teacher's logits for negative, neutral and positive."""
    known: dict[str, list[float]] = {}
    for path in sorted(_folder().glob("*.json")):
        known |= json.loads(path.read_bytes())
    new = [text for text in dict.fromkeys(texts) if text not in known]
    for start in tqdm(range(0, len(new), _CACHE_CHUNK), "Teacher's labels", leave=False):
        answers = _answer(_trained(data_dir), new[start : start + _CACHE_CHUNK])
        content = json.dumps(answers).encode()
        write_file(
            _folder() / f"{hashlib.sha256(content).hexdigest()}.json", content, overwrite=True
        )
        known |= answers
    return torch.tensor([known[text] for text in texts])


def _folder() -> Path:
    settings = json.dumps([ENCODER, _ROWS_A_CLASS, _LEARNING_RATE]).encode()
    return cache_folder(f"three-way-teacher-{hashlib.sha256(settings).hexdigest()[:8]}")


@torch.inference_mode()
def _answer(teacher: Teacher, texts: list[str]) -> dict[str, list[float]]:
    answers: dict[str, list[float]] = {}
    for rows in teacher.by_length(texts).split(2 * _BATCH):
        batch = [texts[row] for row in rows]
        logits = teacher(batch).double().round(decimals=2)
        answers |= dict(zip(batch, logits.tolist(), strict=True))
    return answers


@cache
def _trained(data_dir: Path | None) -> Teacher:
    with torch.random.fork_rng():
        torch.manual_seed(0)
        teacher = Teacher()
    batches = _batches(teacher, data_dir)
    learning = [weight for weight in teacher.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(learning, _LEARNING_RATE, fused=True)
    path, done = _folder() / "teacher.safetensors", 0
    if path.exists():  # a resumed run starts Adam's averages afresh
        saved = safetensors.torch.load_file(path)
        done = int(saved.pop("steps"))
        teacher.load_state_dict(saved)
    for step in tqdm(range(done, len(batches)), "Teacher", leave=False, mininterval=10):
        progress = (step + 1) / len(batches)
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(progress / 0.05, 1.02 - progress)
        texts, labels = zip(*batches[step], strict=True)
        optimiser.zero_grad()
        torch.autograd.backward(
            nn.functional.cross_entropy(teacher(list(texts)), torch.tensor(labels))
        )
        nn.utils.clip_grad_norm_(learning, 1.0)
        optimiser.step()
        if (step + 1) % _SAVE_EVERY == 0 or progress == 1:
            state = teacher.state_dict() | {"steps": torch.tensor(step + 1)}
            write_file(path, safetensors.torch.save(state), overwrite=True)
    return teacher.eval()


def _batches(teacher: Teacher, data_dir: Path | None) -> list[list[Labelled]]:
    draw = random.Random(0)
    rows: list[Labelled] = []
    for name, count in _ROWS_A_CLASS.items():
        for label in range(3):
            of_class = [row for row in peoples_labels(data_dir).train[name] if row.label == label]
            draw.shuffle(of_class)
            rows += (of_class * 3)[:count]
    draw.shuffle(rows)
    order = teacher.by_length([row.text for row in rows])
    batches = [[rows[row] for row in batch] for batch in order.split(_BATCH)]
    draw.shuffle(batches)
    return batches
