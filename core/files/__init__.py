"""Users' files: documents, tables and whole-file runs."""
