"""The container for models, checkpoints and indexes: an ``.npz`` with a versioned JSON header.

What is stored is a *state*: nested dicts whose leaves are arrays or JSON values. Nothing is pickled.
"""

import json
import math
import os
import secrets
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fhmm._errors import FormatError, LimitError

State = dict[str, Any]
PathLike = str | os.PathLike[str]

MAX_UNPACKED_BYTES = 8 << 30
_HEADER = "header.json"
_ARRAY = "$array"
_OPENERS = {"model": "load", "GaP": "GaP.load", "NMF": "NMF.load", "ForgetfulHMM": "ForgetfulHMM.load"}


def check_destination(path: PathLike, name: str) -> None:
    """Fail before the work, if the argument ``name`` cannot be a file to write."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be the name of a file, not {path!r:.80}.")
    target = Path(path).resolve()
    if target.is_dir():
        raise IsADirectoryError(f"{path} is a folder; {name} must name the file to write.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"{path} cannot be written, since its folder does not exist.")


@contextmanager
def atomic_write(path: PathLike) -> Iterator[IO[bytes]]:
    """Open a file that replaces ``path`` only once it is whole and on the disk, and has the same permissions."""
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        replaces = target.is_file()
        # Whoever opened it before its permissions were set could go on reading it, so it begins private.
        mode = 0o600 if replaces else 0o666
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if replaces:
                _copy_permissions(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if partial.exists():
            partial.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    """Copy the owner, group, mode and access list, as far as this user and this file system may."""
    wanted = old.stat()
    for owner, group in ((-1, wanted.st_gid), (wanted.st_uid, -1)):
        with suppress(OSError, AttributeError):
            os.chown(new, owner, group)
    with suppress(OSError):
        shutil.copystat(old, new)
        os.utime(new)
        if new.stat().st_gid != wanted.st_gid:  # the old group's rights must not pass to another group
            new.chmod(stat.S_IMODE(wanted.st_mode) & (~stat.S_IRWXG | wanted.st_mode << 3))


def fingerprint(path: PathLike) -> tuple[int, ...] | None:
    """Return the checksums of an archive's members, without reading them; ``None`` if no archive is there."""
    try:
        with zipfile.ZipFile(path) as archive:
            return tuple(info.CRC for info in archive.infolist())
    except (OSError, ValueError, RuntimeError, zipfile.BadZipFile):
        return None


@contextmanager
def unchanged(path: PathLike, seen: tuple[int, ...] | None) -> Iterator[None]:
    """Hold other updates of an archive back, or raise FileExistsError if one has come since its fingerprint."""
    from filelock import FileLock

    target = Path(path).resolve()
    # Everyone who may update the file must be able to open its lock, which is empty.
    with FileLock(target.with_name(f".{target.name[:100]}.lock"), mode=0o666):
        if fingerprint(target) not in (seen, None):
            raise FileExistsError(
                f"{path} has been changed since it was opened, and saving would undo that. "
                "Open it again and repeat your changes, or save under another name."
            )
        yield


def save(path: PathLike, kind: str, version: int, state: State, *, compress: bool = True) -> None:
    """Write ``state`` atomically. Equal states give equal bytes."""
    arrays: dict[str, NDArray[Any]] = {}

    def set_aside(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"A {type(value).__name__} cannot be stored in a {kind} file.")
        name = f"{len(arrays)}.npy"
        arrays[name] = value
        return {_ARRAY: name}

    header = json.dumps({"format": f"fhmm {kind}", "version": version, "state": state}, default=set_aside).encode()
    _check_size(len(header) + sum(array.nbytes for array in arrays.values()), path)

    def member(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name)
        info.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        return info

    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(member(_HEADER), header)
        for name, array in arrays.items():
            with archive.open(member(name), "w", force_zip64=True) as stream:
                np.lib.format.write_array(stream, np.asarray(array, order="C"), version=(1, 0), allow_pickle=False)


@contextmanager
def opened(path: PathLike, kind: str, newest_version: int) -> Iterator[State]:
    """Yield the state in a file. Rebuild objects inside the block: whatever it finds amiss becomes a FormatError."""
    with Path(path).open("rb") as file:
        try:
            yield _read(file, path, kind, newest_version)
        except (FormatError, LimitError):
            raise
        except (
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            ArithmeticError,
            RuntimeError,
            EOFError,
            OSError,
            SyntaxError,
            TokenError,  # from NumPy, on an array's header
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
            raise FormatError(f"{path} is a damaged or truncated fhmm {kind} file: {cause}.") from error


def kind_of(path: PathLike) -> str | None:
    """Return the kind that a file claims to be, or None if it makes no such claim."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open(_HEADER) as header:
            return header.read(80).decode("ascii").split('"')[3].removeprefix("fhmm ")
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, RuntimeError, EOFError, OSError):
        return None


def stored_array(state: State, name: str, dtype: DTypeLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
    """Return an array of a loaded state, if it is finite and has this dtype and shape (``None`` is any length)."""
    array = state[name]
    if not isinstance(array, np.ndarray) or array.dtype != dtype or array.ndim != len(shape):
        raise ValueError(f"{name} is not a {len(shape)}-dimensional array of {np.dtype(dtype)}")
    if any(wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True)):
        raise ValueError(f"{name} has shape {array.shape}, not {shape}")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ValueError(f"{name} holds values that are not finite")
    return array


def stored_strings(state: State, name: str) -> list[str]:
    """Return a list of strings of a loaded state, if it is one."""
    strings = state[name]
    if not isinstance(strings, list) or not set(map(type, strings)) <= {str}:
        raise ValueError(f"{name} is not a list of strings")
    return strings


def _check_size(n_bytes: int, path: PathLike) -> None:
    if n_bytes > MAX_UNPACKED_BYTES:
        raise LimitError(f"{path} unpacks to {n_bytes:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}.")


def _read(file: IO[bytes], path: PathLike, kind: str, newest_version: int) -> State:
    foreign = FormatError(f"{path} is not an fhmm {kind} file.")
    if file.read(2) != b"PK":
        raise foreign
    with zipfile.ZipFile(file) as archive:
        if _HEADER not in archive.namelist():
            raise foreign
        if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in archive.infolist()):
            raise ValueError("it names an unknown compression")
        _check_size(sum(info.file_size for info in archive.infolist()), path)
        text = archive.read(_HEADER)
        unread = set(archive.namelist())

        def bring_back(value: State) -> object:
            if value.keys() != {_ARRAY}:
                return value
            unread.remove(value[_ARRAY])  # a member named twice would get past the size limit
            return _read_array(archive, value[_ARRAY])

        header = json.loads(text, object_hook=bring_back)
    found = header.get("format")
    if found != f"fhmm {kind}":
        if isinstance(found, str) and found.startswith("fhmm ") and found.isprintable():
            opener = _OPENERS.get(found.removeprefix("fhmm "))
            advice = f" In Python, fhmm.{opener} opens it." if opener else ""
            raise FormatError(f"{path} is an {found} file, not {'an' if kind == 'NMF' else 'a'} {kind} file.{advice}")
        raise foreign
    if header["version"] > newest_version:
        raise FormatError(
            f"{path} was written by a newer fhmm (format {header['version']}; this one reads up to "
            f"{newest_version}). Upgrade fhmm to open it."
        )
    return dict(header["state"])


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(name) as stream:
        np.lib.format.read_magic(stream)
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        # NumPy would allocate whatever the shape claims before it reads a byte.
        if (
            dtype.kind not in "biuf"
            or math.prod(shape) * dtype.itemsize != archive.getinfo(name).file_size - stream.tell()
        ):
            raise ValueError(f"the array {name} does not match its header")
        stream.seek(0)
        return np.asarray(np.lib.format.read_array(stream, allow_pickle=False), order="C")
