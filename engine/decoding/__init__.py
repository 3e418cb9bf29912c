"""The dual-decoding rule, the one token loop, and the model runtime under it."""
