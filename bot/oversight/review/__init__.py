"""Blind review of replies and quiz questions, by up to three people each."""
