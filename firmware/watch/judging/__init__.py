"""Whether new dice were thrown, which of them were, and when to call the throw."""
