"""The figures. Each is a function from real results and the size of its panel to a `Figure`."""
