"""Keeping what a language model learns from fit for a projector."""
