"""A Word file as one document, or a message that says why it cannot be one."""

from collections.abc import Iterator

from fhmm._errors import FormatError, missing_extra
from fhmm._formats.input_file import Entry, InputFile
from fhmm._text.layout import Layout
from fhmm._text.limits import MAX_FILE_BYTES
from fhmm._text.signatures import refuse_known_binary

# Word 97-2003 files start so, and so does the wrapping of an encrypted .docx.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read(file: InputFile) -> Iterator[Entry]:
    """Yield the text, with a blank line between paragraphs and a tab between cells."""
    try:
        from fhmm._formats.word.body import Body
        from fhmm._formats.word.package import read_parts
    except ImportError as error:
        raise missing_extra(f"{file.name} is a Word file. Reading it", "python-docx", "documents") from error

    data = file.data(MAX_FILE_BYTES)
    if not data:
        yield file.document("", Layout())
        return
    if data.startswith(_COMPOUND_FILE):
        if _ENCRYPTED in data:
            raise FormatError(f"{file.name} is encrypted. Open it in Word, and save a copy without the password.")
        raise FormatError(f"{file.name} is in the old format of Word 97-2003. Save it as .docx first.")
    if b"word/" not in data:
        refuse_known_binary(file.head, file.name)
    body = Body(read_parts(data, file.name))
    left_out = " and ".join(sorted(body.left_out))
    if not body.out.size and left_out:
        raise FormatError(f"{file.name} has no text but that of {left_out}, which is not read. Save it as PDF first.")
    if not body.out.size and body.has_pictures:
        raise FormatError(f"{file.name} has only pictures, such as scanned pages. Recognise their text first (OCR).")
    if left_out:
        file.warn(f"has {left_out}, whose text was left out.")
    elif not body.out.size:
        file.warn("has no text. Headers, footers, comments, and hidden or deleted text are not read.")
    yield file.document(*body.out.finish())
