"""Animations: a scene draws one kind of model, and the rest plays any scene."""
