"""The large models that these networks led to, as their makers published them."""
