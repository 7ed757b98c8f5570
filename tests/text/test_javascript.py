"""The live page's tokenizers, run under Node and held to Python's."""

import json
import random
import re
import shutil
import subprocess
from string import ascii_lowercase

import pytest

from tfvis.text.tokens import TOKENIZERS
from tfvis.web.weights import described_tokenizer

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

RUNNER = """
import { readFileSync } from "node:fs";
const { described, words, texts } = JSON.parse(readFileSync(0, "utf-8"));
const { Tokenizer } = await import("./model/tokens.js");
const tokenizer = new Tokenizer(described, new Map(words.map((word, row) => [word, row])));
const read = (text) =>
  tokenizer.locate(text).map((each) => [each.form, each.readAs, text.slice(each.start, each.end)]);
console.log(JSON.stringify(texts.map(read)));
"""
PHRASES = ["Sent from my phone.", "best … regards", "not … very … good", "👍", "[ticket]"]
AWKWARD = [
    "It ISN’T good… but I can't, cannot, dont; it 's ``so'' -- $1,000.50 -LRB-ok-RRB- a\\/b",
    "Straße ﬁlm ＧＯＯＤ cafe\u0301 ΟΔΟΣ İ so\u00adft\u200bgood ´s ½ ٣.٥ constructor __proto__",
    "👩‍👩‍👧 👎🏽 ❤️ 🇫🇷🇩🇪 1️⃣ :) :-(( :(a 不好看isn't好 ﾀﾞﾒだ ไม่ดี 좋은 فيلم नहीं 1.5dont",
    "isn&#39;t isn&amp;#x27;t isn ' t&nbsp;<br />bad &notes; &#0;&#150;&#xD800;&#xFFFF;",
    "I <3 it <333 </3 &lt;3 in <3 days, 2<3, <3.5 and it doens't or did't",
    "Sooo amaaazing, zzzz, but tommorow Dissapointing. Terribel! TERRIBEL GRAET",
    "Dr. Graet PayPall: Graet",
    "@graet #graet graet@graet.com www.graet.org nhappy unvaluable hatless nott nots nevr aardvark",
    "Le service était vraiment horrible et la nourriture excellente, merci",
    "Late. -- Sent from my phone.\nBest of regards, (sent FROM my phone) [ticket] not so very good",
]


def with_slips(text, chance):
    def slip(match):
        word = match[0]
        at, letter = chance.randrange(len(word)), chance.choice(ascii_lowercase)
        rest = chance.choice(["", letter, letter + word[at], word[at] * 4])
        return word[:at] + rest + word[at + 1 :] if chance.random() < 0.3 else word

    return re.sub("[A-Za-z]{4,}", slip, text)


@pytest.fixture(scope="module")
def cases(root):
    chance = random.Random(0)
    prose = (root / "README.md").read_text("utf-8").splitlines()
    slipped = [with_slips(line, chance) for line in prose + AWKWARD * 5]
    pieces = [*"".join(AWKWARD), *(f" {word} " for word in " ".join(AWKWARD).split() * 3)]
    jumbles = ["".join(chance.choices(pieces + PHRASES * 10, k=10)) for _ in range(600)]
    return [
        *AWKWARD,
        *prose,
        *slipped,
        *map(str.title, slipped),
        *map(str.upper, slipped),
        *jumbles,
    ]


@pytest.mark.parametrize(("version", "phrases"), [(1, []), (2, PHRASES), (3, []), (3, PHRASES)])
def test_javascript_reads_as_python_does(root, tmp_path, shipped_words, cases, version, phrases):
    shutil.copytree(root / "tfvis/web/model", tmp_path / "model")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "run.js").write_text(RUNNER)
    tokenizer = TOKENIZERS[version].with_words(shipped_words).ignoring(phrases)
    given = {
        "described": described_tokenizer(tokenizer),
        "words": shipped_words.words,
        "texts": cases,
    }
    printed = subprocess.check_output(
        ["node", tmp_path / "run.js"], input=json.dumps(given).encode()
    )
    for text, found in zip(cases, json.loads(printed), strict=True):
        tokens = tokenizer.locate(text)
        assert found == [[t.form, t.read_as, text[t.start : t.end]] for t in tokens], text
