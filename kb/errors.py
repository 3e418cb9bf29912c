class UserError(Exception):
    """Something that the operator can mend. Its message is shown as one line, with no traceback."""
