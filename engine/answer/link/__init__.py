"""Which entities a question and its dialogue are about."""
