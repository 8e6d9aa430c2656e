"""Every kind of model, through everything that takes a model."""
