"""A record in, tables out: taps, reasons, captures and word effects. Imports no torch."""
