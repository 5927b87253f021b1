"""What a fresh process pays before it does any work."""


def timeraw_import_fhmm() -> str:
    return "import fhmm"


def timeraw_import_numpy() -> str:
    return "import numpy"
