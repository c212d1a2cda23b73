"""Text, networks, decoding, ranking and training. Nothing here imports the page or the command."""
