"""Files that need no server. `live_page` is one HTML file that runs a model in the browser."""

from tfvis.web.document import live_page, tour_page, why_not_exportable
from tfvis.web.own_words import is_from_a_file, may_be_quoted, what_a_page_holds

__all__ = [
    "is_from_a_file",
    "live_page",
    "may_be_quoted",
    "tour_page",
    "what_a_page_holds",
    "why_not_exportable",
]
