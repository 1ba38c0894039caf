"""The image files of a lesson, which are read only from the lesson file's directory."""

import mimetypes
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from ldaviz.errors import InputError
from ldaviz.lessons.file.lesson import ImageFile

MAX_IMAGE_MEGABYTES = 10
_EXTENSIONS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")


def find_image(directory: Path, target: str) -> ImageFile:
    """Return the file that the Markdown image `target` names.

    The message of an `InputError` is a predicate, such as "is not a regular file".
    """
    relative_path = Path(unquote(target).replace("\\", "/"))
    if "://" in target or target.startswith(("//", "data:")):
        raise InputError("is not a file; save it beside the lesson")
    if (extension := relative_path.suffix.lower()) not in _EXTENSIONS:
        raise InputError(f"must be one of {', '.join(_EXTENSIONS)}")
    if not (directory / relative_path).is_file():
        raise InputError("is not in the lesson’s directory")
    path = (directory / relative_path).resolve()  # follows symbolic links
    if not path.is_relative_to(directory.resolve()):
        raise InputError("is outside the lesson’s directory")
    status = path.stat()
    if status.st_size > MAX_IMAGE_MEGABYTES * 10**6:
        raise InputError(f"is over {MAX_IMAGE_MEGABYTES} MB")
    version = sha256(repr((path, status.st_size, status.st_mtime_ns)).encode()).hexdigest()[:16]
    return ImageFile(path, version + extension)


def read_image(image: ImageFile) -> bytes:
    try:
        return image.path.read_bytes()
    except OSError as error:
        raise InputError(f"The image {image.path.name} cannot be read: {error.strerror}") from None


def encode_data_url(name: str, data: bytes) -> str:
    """Return `data` as a URL, with the media type of the file name `name`."""
    return f"data:{mimetypes.guess_file_type(name)[0] or ''};base64,{b64encode(data).decode()}"
