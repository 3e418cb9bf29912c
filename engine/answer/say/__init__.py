"""The model words it, and the check holds its words against the evidence."""
