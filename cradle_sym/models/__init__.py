"""Ready-made models: checked parameters, and loops over the generated functions."""
