"""The parts of a Word file that hold its text. Pictures and other attachments are never unpacked."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from docx.opc.oxml import parse_xml
from docx.opc.packuri import PACKAGE_URI, PackURI

from fhmm._errors import FormatError, LimitError
from fhmm._text.limits import check_unpacked_size

Element: TypeAlias = Any  # lxml's, which has no types

_WANTED = ("styles", "numbering", "footnotes", "endnotes")


def read_parts(data: bytes, name: str) -> dict[str, Element]:
    """Return the "document", and its "styles", "numbering", "footnotes" and "endnotes" where it has them."""
    with _damage_reported(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {"/" + member.filename.replace("\\", "/").lower(): member for member in archive.infolist()}

        def parsed(uri: PackURI) -> Element:
            member = members[uri.lower()]
            check_unpacked_size(member.file_size, name)
            with archive.open(member) as part:
                content = part.read(member.file_size)  # no more than it declares
            return parse_xml(content)  # type: ignore[arg-type, unused-ignore]

        def related(uri: PackURI) -> dict[str, PackURI]:
            links = parsed(uri.rels_uri) if uri.rels_uri.lower() in members else ()
            return {
                link.get("Type", "").rpartition("/")[2]: PackURI.from_rel_ref(uri.baseURI, link.get("Target", ""))
                for link in links
            }

        main = related(PACKAGE_URI).get("officeDocument")
        if main is None or main.startswith(("/xl/", "/ppt/")):
            raise FormatError(f"{name} is a zip archive, but no Word document. Save it from Word as .docx.")
        uris = {"document": main, **{kind: uri for kind, uri in related(main).items() if kind in _WANTED}}
        uris = {kind: uri for kind, uri in uris.items() if kind == "document" or uri.lower() in members}
        check_unpacked_size(sum(members[uri.lower()].file_size for uri in uris.values()), name)
        return {kind: parsed(uri) for kind, uri in uris.items()}


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except (FormatError, LimitError):
        raise
    # lxml's errors are SyntaxError; zipfile has RuntimeError for unknown methods and OSError for bzip2's.
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        OSError,
        RuntimeError,
        SyntaxError,
        ValueError,
    ) as error:
        raise FormatError(f"{name} is a damaged Word file ({error}). Open it in Word and save it again.") from None


def local_name(element: Element) -> str:
    """Return the tag without its namespace, which differs between Word's usual and "strict" files."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def child(element: Element, *path: str) -> Element:
    """Return the first element down this path of tags, or None."""
    for name in path:
        element = None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def children(element: Element, name: str) -> list[Element]:
    """Return the children with this tag. None has none."""
    return [] if element is None else list(element.iterchildren(f"{{*}}{name}"))


def attribute(element: Element, name: str = "val") -> str | None:
    """Return an attribute that is in the element's own namespace."""
    return None if element is None else element.get(element.tag[: element.tag.find("}") + 1] + name)


def number(element: Element, name: str = "val") -> int | None:
    """Return an attribute that is a small whole number."""
    digits = attribute(element, name) or ""
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None
