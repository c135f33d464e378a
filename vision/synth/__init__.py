"""Rendered dice: scenes to train on, and a stage for the simulated bar."""
