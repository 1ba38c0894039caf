"""Atomic output: files appear complete or not at all, and replace nothing by default."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from ldaviz.errors import InputError


@contextmanager
def open_atomic_files(paths: Sequence[Path], overwrite: bool) -> Iterator[list[BinaryIO]]:
    """Open a temporary file per path. They are renamed, in order, once all are complete.

    Enter the context before starting long work, so that an unwritable path is reported at once.
    """
    _check_targets(paths, overwrite)
    targets = [path.resolve() for path in paths]  # write through a symbolic link
    # Hidden names, so that reading a directory skips the output that is being written into it.
    temporaries = [target.with_name(f".ldaviz-{secrets.token_hex(6)}.part") for target in targets]
    with ExitStack() as cleanup:
        with ExitStack() as open_files:
            files: list[BinaryIO] = []
            for temporary, path in zip(temporaries, paths, strict=True):
                try:
                    files.append(open_files.enter_context(temporary.open("xb")))
                except OSError as error:
                    raise InputError(f"cannot write {paths[-1]}: {error.strerror}") from None
                cleanup.callback(temporary.unlink, missing_ok=True)
                if path.exists():
                    shutil.copymode(path, temporary)
            yield files
        _check_targets(paths, overwrite)  # a file may have appeared during a long run
        for temporary, target in zip(temporaries, targets, strict=True):
            temporary.replace(target)


def _check_targets(paths: Sequence[Path], overwrite: bool) -> None:
    for path in reversed(paths):
        if not path.parent.is_dir():
            raise InputError(f"there is no directory {path.parent}")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file")
        if not overwrite and (path.exists() or path.is_symlink()):
            raise InputError(f"{path} exists already; --force replaces it")
