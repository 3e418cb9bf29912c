"""Dialogue in, reply and trace out. Holds no conversation state."""
