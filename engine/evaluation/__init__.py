"""Reruns both papers' experiments on any knowledge base: `answers` for dual decoding, and `quiz` for questions."""
