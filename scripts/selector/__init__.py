"""Fits the weights in engine/answer/selector.json."""
