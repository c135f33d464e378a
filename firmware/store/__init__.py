"""What is kept on the card: the journal, history, evidence pictures and backups."""
