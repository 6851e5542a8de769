"""The languages that names are gathered in, and those of each country."""

from functools import cache

from babel.core import get_global
from babel.languages import get_official_languages

from jorl._gazetteer.scripts import scripts_of

# Each of these has keys of its own. Other languages in Latin letters share `OTHER_LANGUAGE`.
LATIN_LANGUAGES = ("es", "pt", "fr", "de", "it", "nl", "id", "tr")
OTHER_LATIN_LANGUAGES = (
    *("pl", "cs", "sk", "hu", "ro", "hr", "sl", "sv", "da", "nb", "fi", "lt", "lv", "ca", "vi"),
    *("ms", "fil", "sw"),
)
NON_LATIN_LANGUAGES = (
    *("ru", "ar", "ja", "uk", "be", "bg", "sr", "mk", "kk", "mn", "el", "he", "fa", "ur", "hi"),
    *("bn", "pa", "gu", "ta", "te", "kn", "ml", "mr", "ne", "si", "th", "lo", "km", "my", "ko"),
    *("zh", "zh_Hant", "ka", "hy", "am"),
)
HAN, KANA = "CJK", "KANA"

# CLDR's codes of scripts, where Unicode's names of their letters start otherwise.
_SCRIPTS = {
    **dict.fromkeys(("Hans", "Hant"), (HAN,)),
    **{"Jpan": (HAN, KANA), "Kore": ("HANGUL",), "Cyrl": ("CYRILLIC",), "Mlym": ("MALAYALAM",)},
    **{"Grek": ("GREEK",), "Armn": ("ARMENIAN",), "Knda": ("KANNADA",), "Guru": ("GURMUKHI",)},
    **{"Gujr": ("GUJARATI",), "Taml": ("TAMIL",), "Orya": ("ORIYA",), "Mymr": ("MYANMAR",)},
    **{"Khmr": ("KHMER",), "Laoo": ("LAO",), "Tibt": ("TIBETAN",)},
}
# Widely read there, though not official.
_ALSO_READ = {"ru": ("MD", "UZ", "TM"), "ar": ("IL",)}


def script_of(name: str) -> str | None:
    """Its one script, or None for a mixture. Japanese with any kanji is `HAN`."""
    scripts = {
        KANA if x in ("HIRAGANA", "KATAKANA") else x for x in scripts_of(name) - {"IDEOGRAPHIC"}
    }
    if scripts == {HAN, KANA}:
        return HAN
    return scripts.pop() if len(scripts) == 1 else None


@cache
def languages_of(country: str | None) -> tuple[str, ...]:
    official = get_official_languages(country or "", de_facto=True)
    regional = get_official_languages(country or "", regional=True, de_facto=True)
    # Spanish in the US or German in Poland is no home language of most places there.
    others = (x for x in regional if x not in (*official, *LATIN_LANGUAGES))
    return *official, *others, *(x for x, countries in _ALSO_READ.items() if country in countries)


@cache
def is_own_script(script: str, country: str | None) -> bool:
    for language in languages_of(country):
        code = get_global("likely_subtags").get(language, language).partition("_")[2][:4]
        if code and script.startswith(_SCRIPTS.get(code, code.upper())):
            return True
    return False
