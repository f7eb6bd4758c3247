"""The process behind `parallel.Workers`. It ends when its parent closes the pipe, or dies."""

import os
import pickle
import resource
import signal
from contextlib import suppress

MOST_SECONDS = 300  # for one task that is not trusted
MOST_MEMORY = 3_000_000_000


def serve() -> None:
    tasks = os.fdopen(0, "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a library's printing cannot get among the answers
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    usual, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    answers.write(b".")
    answers.flush()
    while tasks.peek(1):
        function, item, is_trusted = pickle.load(tasks)
        signal.alarm(0 if is_trusted else MOST_SECONDS)
        with suppress(ValueError, OSError):  # the system may allow less, or no limit
            resource.setrlimit(
                resource.RLIMIT_DATA, (usual if is_trusted else MOST_MEMORY, ceiling)
            )
        try:
            answer = pickle.dumps((function(item), None))
        except Exception as error:
            answer = pickle.dumps((None, error))
        signal.alarm(0)
        answers.write(answer)
        answers.flush()


if __name__ == "__main__":
    serve()
