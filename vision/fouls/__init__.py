"""Judges how each die lies, and gives the verdict on a throw."""
