"""Users' files in, spreadsheets out."""
