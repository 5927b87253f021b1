import io

import fhmm


def named(name, content):
    """An open file with this name."""
    file = io.BytesIO(content if isinstance(content, bytes) else content.encode(errors="surrogatepass"))
    file.name = name
    return file


def read(name, content, **options):
    return fhmm.read(named(name, content), **options)


def rows(name, content, **options):
    return [(document.source, document.text) for document in fhmm.read_corpus(named(name, content), **options)]


def parts(document, spans):
    return [document.text[start:end] for start, end in spans]
