"""One game of any kind, worked out from what was seen and said."""
