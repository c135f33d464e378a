"""Measures a table from its mat and its flat dice, and keeps that true."""
