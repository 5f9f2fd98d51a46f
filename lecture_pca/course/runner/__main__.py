"""The student's process. It answers requests, one line of JSON each, and holds no secret."""

import json
import os
from typing import Any

from .restrictions import restrict


def main() -> None:
    requests = os.fdopen(os.dup(0), encoding="ascii")
    replies = os.fdopen(os.dup(1), "w", encoding="ascii")
    nowhere = os.open(os.devnull, os.O_RDWR)

    def reply(message: Any) -> None:
        print(json.dumps(message), file=replies, flush=True)

    start = json.loads(requests.readline())
    restrict(start["restrictions"])
    # NumPy may start threads, and only those started from now on inherit the restrictions.
    from .notebook import LiveNotebook

    notebook = LiveNotebook(start["setup"], start["answers"])
    # From here on the student's code may run: it reads no input, and its output is discarded.
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    reply({"ready": True})
    reply(notebook.load(**json.loads(requests.readline()), announce=reply))
    for line in requests:
        reply(notebook.call(**json.loads(line)))


if __name__ == "__main__":
    main()
