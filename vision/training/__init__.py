"""Trains the nets. Needs the `train` extra; run `python -m vision.training --help`."""
