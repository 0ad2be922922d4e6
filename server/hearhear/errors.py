"""The error that is shown to people in place of a traceback."""


class UserError(Exception):
    """Something a user can mend. The message names the thing at fault and what to do."""
