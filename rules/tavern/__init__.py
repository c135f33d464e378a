"""The games that taverns play beside bar dice: a file for each, and the turn order that they share."""
