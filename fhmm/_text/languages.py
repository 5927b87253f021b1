"""Languages by their ISO 639-1 codes."""

import re
from functools import cache

_NAMES = """
    af afrikaans am amharic ar arabic as assamese az azerbaijani be belarusian bg bulgarian bn bengali bo tibetan
    br breton bs bosnian ca catalan cs czech cy welsh da danish de german el greek en english eo esperanto es spanish
    et estonian eu basque fa persian fi finnish fo faroese fr french fy frisian ga irish gd gaelic gl galician
    gu gujarati ha hausa he hebrew hi hindi hr croatian ht haitian hu hungarian hy armenian id indonesian ig igbo
    is icelandic it italian ja japanese jv javanese ka georgian kk kazakh km khmer kn kannada ko korean ku kurdish
    ky kyrgyz la latin lb luxembourgish lo lao lt lithuanian lv latvian mg malagasy mi maori mk macedonian
    ml malayalam mn mongolian mr marathi ms malay mt maltese my burmese ne nepali nl dutch no norwegian oc occitan
    om oromo or odia pa punjabi pl polish ps pashto pt portuguese qu quechua rm romansh ro romanian ru russian
    rw kinyarwanda sa sanskrit sd sindhi si sinhala sk slovak sl slovenian sn shona so somali sq albanian sr serbian
    st sesotho su sundanese sv swedish sw swahili ta tamil te telugu tg tajik th thai ti tigrinya tk turkmen
    tl tagalog tr turkish tt tatar ug uyghur uk ukrainian ur urdu uz uzbek vi vietnamese wo wolof xh xhosa yi yiddish
    yo yoruba zh chinese zu zulu
"""
NAMES: dict[str, str] = dict(re.findall(r"(\w+) (\w+)", _NAMES))
_CODES = {**{name: code for code, name in NAMES.items()}, **{code: code for code in NAMES}, "nb": "no", "nn": "no"}


def language_code(language: object) -> str:
    """Return the two-letter code for ``"pt"``, ``"pt-BR"`` or ``"Portuguese"``."""
    if isinstance(language, str):
        code = _CODES.get(language) or _CODES.get(re.split("[-_]", language.strip().lower())[0])
        if code:
            return code
    raise ValueError(f"language must be a two-letter code such as 'en' or a name such as 'English', not {language!r}.")


@cache
def stemmer_name(code: str) -> str | None:
    """Return the name of the language's Snowball stemmer, if it has one."""
    import Stemmer

    return NAMES[code] if NAMES[code] in Stemmer.algorithms() else None
