"""Distillation (Hinton et al. 2015): a small language model learns from a stronger one."""
