"""The page and the HTTP API: the only code that imports Gradio."""
