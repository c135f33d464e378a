"""Finds what is wrong with a table, and names the cure."""
