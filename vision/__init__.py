"""Reads dice in a picture."""
