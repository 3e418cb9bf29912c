"""Fits the weights in engine/answer/select/selector.json."""
