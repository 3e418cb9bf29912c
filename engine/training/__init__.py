"""The quiz paper's own generator (Faille et al.): its data, its training, and its use in a quiz."""
