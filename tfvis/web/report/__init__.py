"""One HTML file that tells a colleague how a model does on a file. It has no script."""

from tfvis.web.report.document import report, report_html

__all__ = ["report", "report_html"]
