"""What the package raises and warns of."""


class NanashiError(Exception):
    """A call was refused or broken off. The message holds no record text."""


class NanashiWarning(UserWarning):
    """A call has a result that needs a second look. The message holds no record text."""
