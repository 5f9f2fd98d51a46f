"""Find each student's files in a folder or zip. Nothing is unpacked, and no link is followed."""

import hashlib
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

MAX_FILE_BYTES = 50 * 2**20
MAX_FILES = 200_000
CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
# Ada Lovelace_4711_assignsubmission_file_, as a folder or as the start of a file name
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
# lovelaceada_LATE_4711_90210_original-name.ipynb
CANVAS = re.compile(r"(?P<name>[^_]+)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d+)_[1-9]\d+_.")


@dataclass(frozen=True)
class File:
    """`open` is None for a link, and for a folder, whose last part is empty."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def read(self) -> bytes:
        """Raise ValueError, with the reason, if the file cannot be had."""
        if self.open is None:
            raise ValueError("it is a link, or not an ordinary file")
        try:
            with self.open() as stream:
                content = stream.read(MAX_FILE_BYTES + 1)
        except Exception as error:  # each kind of compression has errors of its own
            raise ValueError(f"it cannot be read ({error})") from error
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 2**20} MB")
        return content


@dataclass(frozen=True)
class Student:
    name: str
    lms_id: str = ""

    @property
    def key(self) -> str:
        """A file name that is safe on any system, and differs between students."""
        letters = unicodedata.normalize("NFKD", self.name).encode("ascii", "ignore").decode()
        words = re.findall("[a-z0-9]+", letters.lower())
        digest = hashlib.sha256(ascii((self.name, self.lms_id)).encode()).hexdigest()
        return f"{'-'.join(words)[:40] or 'student'}-{digest[:8]}"


@dataclass
class Submission:
    student: Student
    late: bool = False
    files: list[File] = field(default_factory=list)


@contextmanager
def open_submissions(source: Path, assignment: str, out: Path) -> Iterator[list[Submission]]:
    if not source.exists():
        raise ValueError(f"There is no folder or zip called {source}.")
    if source.is_dir():
        files = _folder_files(source.resolve(), out.resolve())
        yield _by_student(_unwrapped(files, source, assignment), source)
    elif source.suffix.lower() == ".ipynb":
        yield _by_student([File((source.name,), partial(_open, source))], source)
    else:
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a zip, or is cut short.") from None
        with archive:
            yield _by_student(_unwrapped(zip_files(archive), source, assignment), source)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_clutter(part: str) -> bool:
    return part in CLUTTER or (part.startswith(".") and part != "..")


def _folder_files(root: Path, out: Path) -> list[File]:
    files, paths = [], list(root.iterdir())
    while paths:
        path = paths.pop()
        if _is_clutter(path.name) or path == out:
            continue
        parts = path.relative_to(root).parts
        if path.is_symlink():
            files.append(File(parts, None))
        elif path.is_dir() and os.access(path, os.R_OK | os.X_OK):
            paths += path.iterdir()
            files.append(File((*parts, ""), None))
        else:
            files.append(File(parts, partial(_open, path) if path.is_file() else None))
        _check_count(len(files))
    return files


def zip_files(archive: zipfile.ZipFile) -> list[File]:
    _check_count(len(archive.infolist()))
    files = []
    for entry in archive.infolist():
        parts = PurePosixPath(entry.filename.replace("\\", "/").lstrip("/")).parts
        if not parts or any(map(_is_clutter, parts)):
            continue
        if entry.is_dir():
            files.append(File((*parts, ""), None))
        else:
            files.append(File(parts, partial(archive.open, entry)))
    return files


def _check_count(count: int) -> None:
    if count > MAX_FILES:
        raise ValueError(f"There are more than {MAX_FILES:,} files among the submissions.")


def _unwrapped(files: list[File], source: Path, assignment: str) -> list[File]:
    """Zipping or unzipping may put all submissions in one folder, which is no student's."""
    folders = {file.parts[0] for file in files}
    if len(folders) != 1 or any(len(file.parts) == 1 for file in files):
        return files
    (folder,) = folders
    inside = [replace(file, parts=file.parts[1:]) for file in files if file.parts[1]]
    entries = {file.parts[0] for file in inside}
    if _lms_name(folder) or all(Path(entry).stem == assignment for entry in entries):
        return files
    is_zipped_class = source.is_file() and (len(entries) > 1 or folder == source.stem)
    if is_zipped_class or any(map(_lms_name, entries)):
        return _unwrapped(inside, source, assignment)
    return files


def _by_student(files: list[File], source: Path) -> list[Submission]:
    submissions: dict[Student, Submission] = {}
    for file in sorted(files, key=lambda file: file.parts):
        student, late = _owner(file)
        submission = submissions.setdefault(student, Submission(student))
        submission.late |= late
        if file.parts[-1]:
            submission.files.append(file)
    if not submissions:
        raise ValueError(f"There are no submissions in {source}.")
    return list(submissions.values())


def _owner(file: File) -> tuple[Student, bool]:
    """Only the outermost name counts: a student chooses the others, and could choose anyone's."""
    name = file.parts[0]
    if match := _lms_name(name):
        return Student(_normalised(match["name"]), match["id"]), bool(match.groupdict().get("late"))
    if len(file.parts) == 1:
        name = re.sub(r"(\.ipynb)?\.[A-Za-z]\w*$", "", name, flags=re.IGNORECASE)
    return Student(_normalised(name)), False


def _lms_name(name: str) -> re.Match[str] | None:
    return CANVAS.match(name) or MOODLE.match(name)


def _normalised(name: str) -> str:
    """macOS spells an accented letter with two code points, and other systems with one."""
    return unicodedata.normalize("NFC", name)
