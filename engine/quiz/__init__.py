"""Pick a fact, word a question, check it, and grade the answer."""
