"""An answer and its reasons: as HTML for a page or a notebook, and as a chart for a file."""
