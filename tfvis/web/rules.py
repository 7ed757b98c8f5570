"""Python's constants and tables, for the JavaScript. model/rules.js names the same fields."""

from functools import cache
from typing import Any

from tfvis.charts import markup
from tfvis.charts.reasons import html as drawing
from tfvis.charts.reasons import rows
from tfvis.charts.style import AMBER, BLUE
from tfvis.explain import account, captures, ledger, naming
from tfvis.explain.views import filter_view, lines
from tfvis.nn.predictors import Pointer
from tfvis.text.vocabulary import UNKNOWN
from tfvis.web.tokenizer import text_rules


@cache
def shared_rules() -> dict[str, Any]:
    return {
        "text": text_rules(),
        "unknownRow": UNKNOWN,
        "keyLimit": Pointer.KEY_LIMIT,
        "mostWords": naming.MOST_WORDS,
        "neededShare": naming.NEEDED_SHARE,
        "thirdWordShare": naming.THIRD_WORD_SHARE,
        "wordingShare": ledger.WORDING_SHARE,
        "strongShare": captures.STRONG_SHARE,
        "leastMove": captures.LEAST_MOVE,
        "mostShown": account.MOST_SHOWN,
        "smallEffect": account.SMALL_EFFECT,
        "smallShare": account.SMALL_SHARE,
        "standsOut": account.STANDS_OUT,
        "noEffect": lines.NO_EFFECT,
        "wordWindow": filter_view.WORD_WINDOW,
        "stretch": filter_view.STRETCH,
        "wholeText": markup.WHOLE_TEXT,
        "context": markup.CONTEXT,
        "shortestScale": rows.SHORTEST_SCALE,
        "skipNote": drawing.SKIP,
        "parts": [(name, drawing.NOTES[name]) for name in (account.THE_REST, account.BASELINE)],
        "colours": {"earlier": AMBER, "later": BLUE},
    }
