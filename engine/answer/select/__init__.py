"""Which of their relations it asks for, if any."""
