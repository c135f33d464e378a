"""What a snapshot shows and says, and what it offers to be tapped."""
