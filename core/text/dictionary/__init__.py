"""A Korean-English dictionary that finds words under their particles and endings."""
