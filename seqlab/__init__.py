"""Recurrent text models that show how they work."""
