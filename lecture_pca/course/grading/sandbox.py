"""Start students' processes, exchange lines of JSON with them, and stop them at their limits."""

import json
import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from .. import runner
from ..tasks import NoResult, Outcome
from .confinement import Confinement, environment, launch_plan

MAX_REPLY_BYTES = 64 * 2**20
MAX_SCRATCH_BYTES = 64 * 2**20
BYTES_PER_ENTRY = 2**16  # so that empty files count too
START_SECONDS = 120
WATCH_SECONDS = 0.1


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: int

    def __post_init__(self) -> None:
        if not 0 < self.seconds < math.inf:
            raise ValueError(f"The time limit must be a positive number, not {self.seconds}.")
        if not 512 <= self.memory_mb <= 2**30:
            raise ValueError("The memory limit is in MB, and NumPy and SciPy need at least 512.")


class Sandbox:
    """How every process of one run is confined. Setting `closed` stops them all."""

    def __init__(
        self, confinement: Confinement, limits: Limits, private: Sequence[Path] = ()
    ) -> None:
        self.confinement, self.limits, self.private = confinement, limits, private
        self.closed = threading.Event()

    def problem(self) -> str | None:
        """Why a process cannot be started this way on this machine, found by trying."""
        if self.confinement != Confinement.NONE and sys.platform != "linux":
            return "it needs Linux"
        try:
            Process(self, setup="", answers=[]).close()
        except (OSError, RuntimeError, ImportError) as error:
            return str(error)
        return None


def choose_sandbox(limits: Limits, private: Sequence[Path], *, allow_unconfined: bool) -> Sandbox:
    """The best confinement that works here."""
    problems = []
    for confinement in (Confinement.BUBBLEWRAP, Confinement.LANDLOCK):
        sandbox = Sandbox(confinement, limits, private)
        if (problem := sandbox.problem()) is None:
            return sandbox
        problems.append(f"{confinement}: {problem}")
    if allow_unconfined:
        return Sandbox(Confinement.NONE, limits)
    raise ValueError(
        f"Student code cannot be confined on this machine ({'; '.join(problems)}). Grade on Linux "
        "with bubblewrap, or pass --allow-unconfined to run it with access to all your files."
    )


class Process:
    """One student's process, in a scratch folder of its own."""

    def __init__(self, sandbox: Sandbox, setup: str, answers: list[str]) -> None:
        self._sandbox = sandbox
        self._folder = tempfile.TemporaryDirectory(prefix="grading-", ignore_cleanup_errors=True)
        self._ended = threading.Event()
        self._failure = NoResult(Outcome.CRASHED, "Your code ended the process that ran it.")
        self.deadline = time.monotonic() + START_SECONDS
        try:
            restrictions = self._spawn(Path(self._folder.name).resolve())
        except BaseException:
            self._folder.cleanup()
            raise
        restrictions["memory_bytes"] = sandbox.limits.memory_mb * 2**20
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()
        try:
            self.send({"restrictions": restrictions, "setup": setup, "answers": answers})
            self.receive()
        except NoResult:
            # No student code has run yet, so this is no fault of the student's.
            log = self._log.read_text(encoding="utf-8", errors="replace").strip()
            self.close()
            raise OSError(log.splitlines()[-1] if log else "Python did not start") from None

    def _spawn(self, folder: Path) -> dict[str, Any]:
        code, self._scratch, self._log = folder / "code", folder / "scratch", folder / "log"
        shutil.copytree(Path(runner.__file__).parent, code / "runner")
        self._scratch.mkdir()
        sandbox = self._sandbox
        command, restrictions = launch_plan(
            sandbox.confinement, code, self._scratch, sandbox.private
        )
        with self._log.open("wb") as log:
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self._scratch,
                env=environment(code, self._scratch),
                start_new_session=True,
            )
        self._requests = cast(IO[bytes], self._child.stdin)
        self._replies = cast(IO[bytes], self._child.stdout)
        return restrictions

    def send(self, request: dict[str, Any]) -> None:
        try:
            self._requests.write(json.dumps(request).encode("ascii") + b"\n")
            self._requests.flush()
        except OSError:
            raise self._failure from None

    def receive(self) -> Any:
        line = self._replies.readline(MAX_REPLY_BYTES)
        if len(line) == MAX_REPLY_BYTES:
            raise NoResult(Outcome.CRASHED, "Your result is far larger than the task asks for.")
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            raise self._failure from None

    def close(self) -> None:
        self._ended.set()
        self._watcher.join()
        self._child.wait()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()
        with suppress(RecursionError):
            self._folder.cleanup()

    def _watch(self) -> None:
        """Killing the process also ends any `send` or `receive` that is waiting for it."""
        while not self._ended.wait(WATCH_SECONDS) and not self._sandbox.closed.is_set():
            if time.monotonic() > self.deadline:
                message = f"Stopped at the time limit of {self._sandbox.limits.seconds:g} seconds."
                self._failure = NoResult(Outcome.TIMEOUT, message)
                break
            if _is_overfull(self._scratch):
                self._failure = NoResult(Outcome.CRASHED, "Stopped for writing too much to disk.")
                break
        with suppress(OSError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL)


def _is_overfull(scratch: Path) -> bool:
    used, folders = 0, [str(scratch)]
    while folders and used <= MAX_SCRATCH_BYTES:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    used += max(entry.stat(follow_symlinks=False).st_size, BYTES_PER_ENTRY)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except FileNotFoundError:
            continue  # deleted meanwhile
        except OSError:
            return True  # a folder that cannot be measured could hold anything
    return used > MAX_SCRATCH_BYTES
