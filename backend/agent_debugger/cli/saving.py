"""Writes a download where `--output` says."""

import os
import secrets
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from agent_debugger.model.errors import CannotStart


def save(content: Iterator[bytes], output: Path | None, file_name: str, ending: str) -> Path | None:
    """Gives the file, or None for standard output. `file_name` is for a folder."""
    try:
        if str(output) != "-":
            return _saved(content, output or Path(), file_name, ending)
        sys.stdout.buffer.writelines(content)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotStart(f"Could not write {output or file_name}: {error.strerror}.") from error
    return None


def _saved(content: Iterator[bytes], output: Path, file_name: str, ending: str) -> Path:
    """Only a file that the user named is replaced, and only by a whole one."""
    is_folder = output.is_dir()
    if not is_folder and output.exists() and not output.is_file():
        with output.open("wb") as pipe:
            pipe.writelines(content)
        return output
    partial = (output if is_folder else output.resolve().parent) / f".agent-debugger-{secrets.token_hex(4)}.part"
    try:
        with partial.open("xb") as file:
            file.writelines(content)
            file.flush()
            os.fsync(file.fileno())
        path = _unused(output, file_name, ending) if is_folder else output
        partial.replace(path.resolve())
    finally:
        partial.unlink(missing_ok=True)
    return path


def _unused(folder: Path, file_name: str, ending: str) -> Path:
    stem = file_name.removesuffix(ending)
    names = (f"{stem}-{number}{ending}" if number > 1 else file_name for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))
