"""The quiz as a game: its state, its rules and its words. The engine poses and grades the questions."""
