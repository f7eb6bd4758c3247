"""The failures that a user can act on. Each message is one line, and quotes no draft."""


class SidelightError(Exception):
    """The CLI, gRPC and HTTP each map this family once, to their own codes."""


class BadInputError(SidelightError):
    """A file, a request or an option is wrong."""


class TooLargeError(BadInputError):
    """The input is past a stated limit."""


class UnusableIndexError(SidelightError):
    """The index is missing, damaged, or not the version that was asked for."""


class NewerIndexError(UnusableIndexError):
    """A later release wrote the index, so this one must neither read nor replace it."""


class StaleIndexError(UnusableIndexError):
    """Later builds have deleted the version that was asked for."""


class UnavailableError(SidelightError):
    """A server cannot be reached, or cannot start."""


class BusyError(UnavailableError):
    """A queue is full, or the caller is past a stated rate."""


class StageDownError(UnavailableError):
    def __init__(self, stage: str) -> None:
        super().__init__(f"the {stage} service does not answer")
        self.stage = stage


class UnauthenticatedError(SidelightError):
    """The token is missing, forged or expired."""


class ForbiddenError(SidelightError):
    """The token does not allow this."""


class SupersededError(SidelightError):
    """The draft was deleted, or another editor now numbers its edits."""


class InternalError(SidelightError):
    """A fault in Sidelight. The server's log says where."""


class DeadlineError(SidelightError):
    """The caller's deadline has passed."""
