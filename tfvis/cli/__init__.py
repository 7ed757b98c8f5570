"""Thin commands over the library. Each imports what it needs when it runs, so --help is quick."""
