"""Recipe in, model folder out: prepare, fit, evaluate. Serving never imports this package."""
