"""Python's constants, for the JavaScript. model/rules.js names the same fields."""

from functools import cache
from typing import Any

from tfvis.charts import markup, palette
from tfvis.charts.figure5 import layout
from tfvis.charts.reasons import html, rows
from tfvis.explain import account, captures, ledger, naming, pairs, tables
from tfvis.explain.views import lines
from tfvis.explain.views.filter_view import STRETCH, WORD_WINDOW
from tfvis.negation import frames
from tfvis.nn.predictors import Pointer
from tfvis.text.vocabulary import UNKNOWN
from tfvis.web.tokenizer import text_rules


@cache
def shared_rules() -> dict[str, Any]:
    return {
        "text": text_rules(),
        "unknownRow": UNKNOWN,
        "keyLimit": Pointer.KEY_LIMIT,
        "neededShare": naming.NEEDED_SHARE,
        "thirdWordShare": naming.THIRD_WORD_SHARE,
        "wordingShare": ledger.WORDING_SHARE,
        "strongShare": captures.STRONG_SHARE,
        "leastMove": captures.LEAST_MOVE,
        "realJointEffect": pairs.REAL_JOINT_EFFECT,
        "jointShare": pairs.JOINT_SHARE,
        "mostTested": pairs.MOST_TESTED,
        "pairExcerpt": pairs.EXCERPT,
        "mostShown": account.MOST_SHOWN,
        "likelyJointEffect": pairs.LIKELY_JOINT_EFFECT,
        "bandShare": account.BAND_SHARE,
        "smallEffect": account.SMALL_EFFECT,
        "smallShare": account.SMALL_SHARE,
        "standsOut": account.STANDS_OUT,
        "takesASide": account.TAKES_A_SIDE,
        "noEffect": lines.NO_EFFECT,
        "wordWindow": WORD_WINDOW,
        "stretch": STRETCH,
        "tapMatters": layout.MATTERS,
        "wholeText": markup.WHOLE_TEXT,
        "context": markup.CONTEXT,
        "shortestScale": rows.SHORTEST_SCALE,
        "mostCorrections": rows.MOST_CORRECTIONS,
        "mostFillers": frames.MAX_FILLERS,
        "longestFrame": frames.MAX_TOKENS,
        "presets": [[name, *preset] for name, preset in frames.PRESETS.items()],
        "notes": html.NOTES,
        "wording": {
            "unknownWords": account.UNKNOWN_WORDS,
            "noneStandsOut": account.NONE_STANDS_OUT,
            "nothingFired": account.NOTHING_FIRED,
            "tooWeak": account.TOO_WEAK,
            "theyCancel": account.THEY_CANCEL,
            "theRest": account.THE_REST,
            "baseline": tables.BASELINE,
            "noWords": tables.NO_WORDS,
            "skip": html.SKIP,
            "pairTest": html.PAIR_TEST,
            "hidden": rows.HIDDEN,
        },
    }


def colour_variables() -> str:
    return (
        f":root {{ --tap: {palette.TAP}; --activation: {palette.ACTIVATION}; "
        f"--grey: {palette.GREY} }}\n"
    )
