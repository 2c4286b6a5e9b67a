"""Trains the models in vision/models. Needs the `train` extra; reading pictures does not."""
