"""The data folder, and the teacher's key in it."""

import os
import re
import secrets
from pathlib import Path

import platformdirs

from ....agents.common.errors import InputError

FILE = "teacher.key"


def data_folder(given: str | os.PathLike | None) -> Path:
    given = given or os.environ.get("DILEMMAS_DATA")
    return Path(given) if given else platformdirs.user_data_path("dilemmas", appauthor=False)


def teachers_key(folder: Path, renew: bool = False) -> str:
    """Return the key that is kept in the folder, after making one if needed or if `renew` is set.

    It stays the same from one start to the next, so that an open Class page goes on working.
    """
    path = folder / FILE
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
        if renew or not re.fullmatch(rb"[0-9a-f]{32}", path.read_bytes()):
            path.write_text(secrets.token_hex(16), "ascii")
        return path.read_text("ascii")
    except OSError as error:
        raise InputError(
            f"Cannot keep rooms in {folder}: {error.strerror}. Choose another folder with --data."
        ) from None
