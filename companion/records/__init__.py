"""What is done with the log afterwards: history, export, import and fairness."""
