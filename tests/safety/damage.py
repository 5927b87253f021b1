"""Changes to the state inside a stored file. A checksum stops changed bytes, but not a file that was written wrong."""

import copy
import math

import numpy as np

VALUES = (None, True, -1, 0, 1, 0.5, 2**31, 2**63, 10**400, 1e308, math.nan, "", "x", "\ud800", [], [0], ["x"], {})
DTYPES = (np.bool_, np.int8, np.uint8, np.int32, np.int64, np.uint64, np.float16, np.float32, np.float64, ">f4", ">i4")


def places(value, path=()):
    """Yield the path of everything in a state, but of only the first two entries of a plain list."""
    if isinstance(value, dict):
        children = value.items()
    elif isinstance(value, list):
        children = enumerate(value if value and isinstance(value[0], dict) else value[:2])
    else:
        return
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


def damaged(state, choices):
    """Return a copy of ``state`` with up to three changes, each of which is chosen by six bytes."""
    for start in range(0, min(len(choices), 18) - 5, 6):
        high, low, change, *details = choices[start : start + 6]
        paths = list(places(state))
        state = changed(state, paths[(high << 8 | low) % len(paths)], change, *details)
    return state


def changed(holder, path, change, which, high, low):
    holder, key = copy.copy(holder), path[0]
    value = holder[key]
    if len(path) > 1:
        holder[key] = changed(value, path[1:], change, which, high, low)
    elif change % 16 == 15:
        del holder[key]
    elif change % 16 < 14 and isinstance(value, np.ndarray) and value.ndim and value.size:
        with np.errstate(all="ignore"):
            holder[key] = _other_array(value, change % 16, which, high << 8 | low)
    elif change % 16 < 8 and isinstance(value, list | str):
        holder[key] = (value[:-1], value[1:], value + value[:1], value[::-1])[change % 4]
    elif change % 16 < 4 and isinstance(value, int | float):
        holder[key] = (value - 1, value + 1, -value, value * 1000)[change % 4]
    else:
        holder[key] = VALUES[which % len(VALUES)]
    return holder


def _other_array(array, change, which, place):
    axis = which % array.ndim
    if change < 5:
        length = array.shape[axis]
        kept = (np.arange(0), np.arange(1), np.arange(length - 1), np.arange(-1, length), np.arange(length)[::-1])
        return array.take(kept[change], axis)
    if change == 5:
        return array.astype(DTYPES[which % len(DTYPES)])
    if change == 6:
        return (array.T, array.ravel(), array[None], np.asarray(array.flat[0]))[which % 4]
    if array.dtype.kind == "f":
        limits = np.finfo(array.dtype)
        extremes = [0, -1, 2, 1e15, limits.max, limits.min, limits.smallest_subnormal, np.nan]
    else:
        limits = np.iinfo(array.dtype if array.dtype.kind in "iu" else np.uint8)
        extremes = [0, 1, limits.max, limits.min, max(limits.min, -1), min(int(array.max()) + 1, limits.max)]
    array = array.copy()
    where = slice(None) if change < 10 else -1 if change == 10 else place % array.size
    array.reshape(-1)[where] = extremes[which % len(extremes)]
    return array
