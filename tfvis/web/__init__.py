"""Files that need no server. `live_page` is one HTML file that runs a model in the browser."""

from tfvis.web.document import live_page, tour_page, why_not_exportable
from tfvis.web.own_words import what_a_page_holds

__all__ = ["live_page", "tour_page", "what_a_page_holds", "why_not_exportable"]
