"""The exception that separates a user's error from the program's."""


class InputError(ValueError):
    """The user's input is at fault: an argument, a link or a file.

    The message names the cause and is shown to the user. Any other exception is a defect of the
    program, and the server logs it with its traceback.
    """
