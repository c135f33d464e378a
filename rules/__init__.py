"""The rules of bar dice."""
