"""Splits a string into words, flags and coordinates, and drops what decorates them."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

from jorl._core.package_data import data_file
from jorl._core.post import Point
from jorl._kernel.core import WordClass, fold, script_of
from jorl._languages.words import word_classes

_PRONOUN = "(?:she|her|hers|he|him|his|they|them|theirs|it|its|xe|xem|any|all|ella|ela|dela|dele)"
_NO_NAME = re.compile(
    r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]*@\w[\w.@]*"
    r"|(?<![\w.-])[\w.-]+\.(?:com|org|net|edu|gov|io|tv|ly|gg|ee|social|co\.\w\w)\b\S*"
    rf"|\b{_PRONOUN}(?: ?[/|] ?{_PRONOUN}\b)+|\bn/a\b"
    r"|\b(?:ig|insta|sc|snap|fb|tg|psn|discord) ?: ?[\w.]+"  # a handle elsewhere
    r"|\beng?(?: ?[/|] ?[a-z]{2,3}\b)+|\b[a-z]{2,3} ?[/|] ?eng?\b",  # languages
    re.IGNORECASE,
)
_WORD = re.compile(
    r"(?<![^\W_])[^\W\d_](?:(?:\.[^\W\d_])+|(?: [^\W\d_]){2,})(?![^\W_])"  # U.S.A, M I A M I
    r"|[A-Za-z]{2,20}[a-z](?=[A-Z]{2}\b)"  # HoustonTX
    r"|(?i:by way of)|[^\W_]+(?:['’‘`][^\W_]+)*|&"
)
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}|\U0001f3f4[\U000e0030-\U000e007a]{3,6}\U000e007f")
_ANGLE = (
    r"([-−+]?\d{1,3}(?:\.\d{2,15}|(?=[°º])))[°º]? ?"
    r"(?:(\d\d?(?:\.\d{1,6})?)['′’] ?(?:(\d\d?(?:\.\d{1,6})?)[\"″”] ?)?)?"
)
_COORDINATES = re.compile(rf"(?<![\w.]){_ANGLE}([NS])?[,;/ ] {{0,2}}{_ANGLE}([EW]\b)?(?![\d.])")
_DEVICE = r"(?:\b\w{1,12}: ?)?"  # apps wrote their name before a position: "iPhone: "
_LABELED_COORDINATES = re.compile(_DEVICE + _COORDINATES.pattern)
_ARROW = re.compile("[>»→⇒⇨⇢⟶➔➜➝➞➟➠➡➤✈🛫🔜👉]")
_BOTH_WAYS = re.compile("<[-=]*>")
_INSIDE_A_NAME = re.compile(r"[ \xa0_.'’‘#\"・]*|['’‘]?[-‐–]['’‘]?")
_BETWEEN_FIELDS = re.compile(r"[\s,，、،。।《》「」【】.()\[\]:#\"'‘’“”‐–—-]*")
# With the non-joiner that parts the words of Persian names.
_DIRECTION_MARKS = "\u061c\u200c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_EAST_ASIAN = ("han", "hiragana", "katakana", "hangul")
_STYLED_LETTER = re.compile(r"LATIN (?:LETTER SMALL CAPITAL|CAPITAL LETTER) ([A-Z])$")


class Gap(IntEnum):
    """What parts a word from the one before it."""

    SPACE = 0
    COMMA = 1
    LIST = 2
    ARROW = 3


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    written: str
    folded: str
    gap: Gap
    language: int = 0  # its number in the model's lexicons
    is_attached: bool = False  # no space parts it from the word before
    gloss: str = ""

    @property
    def english(self) -> str:
        """The word to look for in English lists."""
        return self.gloss or self.folded

    @property
    def runs_wide_to_narrow(self) -> bool:
        """Whether addresses in its script start with the widest area."""
        return not self.written.isascii() and script_of(self.written[0]) in _EAST_ASIAN


@dataclass(frozen=True, slots=True)
class Flag:
    start: int
    end: int
    code: str  # ISO 3166-1 or 3166-2


@cache
def listed(name: str) -> frozenset[str]:
    """One of the word lists of geocoding.toml."""
    return frozenset(data_file("_languages/en/geocoding.toml")[name].split())


@cache
def listed_abroad(name: str) -> frozenset[str]:
    """One of the word lists of foreign.toml, folded."""
    return frozenset(fold(data_file("_places/geocoding/foreign.toml")[name]).split())


def is_filler(word: str) -> bool:
    """Whether it leaves the name beside it the same place: "greater", "north", "area"."""
    return word in listed("filler") or word_classes().get(word) == WordClass.DIRECTION


def split_words(text: str) -> list[Word]:
    """The words outside URLs, handles, pronouns and coordinates."""
    plain = text if text.isascii() else "".join(map(_plain, text))
    for pattern in (_NO_NAME, _LABELED_COORDINATES):
        plain = pattern.sub(lambda found: "|" * len(found[0]), plain)
    words, end = [], 0
    for found in _WORD.finditer(plain):
        # A mark stood in as a letter, to keep its word whole.
        written = "".join(
            old if new == "ª" else new
            for old, new in zip(text[found.start() : found.end()], found[0], strict=True)
        )
        folded = fold(written)
        folded = {"&": "and", "by way of": "via"}.get(folded) or re.sub("[. ]", "", folded)
        words.append(Word(*found.span(), written, folded, _gap(plain[end : found.start()])))
        end = found.end()
    return words


def find_flags(text: str) -> list[Flag]:
    flags = []
    for found in _FLAG.finditer(text):
        if len(found[0]) == 2:
            code = "".join(chr(ord(x) - 0x1F1E6 + ord("A")) for x in found[0])
        else:
            tags = "".join(chr(ord(x) - 0xE0000) for x in found[0][1:-1]).upper()
            code = f"{tags[:2]}-{tags[2:]}"
        flags.append(Flag(*found.span(), code))
    return flags


def find_coordinates(text: str) -> tuple[int, int, Point] | None:
    """The first latitude and longitude, and where they stand. 0,0 means no position."""
    if found := _COORDINATES.search(text):
        lat, lon = _degrees(*found.groups("")[:4]), _degrees(*found.groups("")[4:])
        if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon):
            return found.start(), found.start() + len(found[0].rstrip()), (lat, lon)
    return None


def _degrees(whole: str, minutes: str, seconds: str, side: str) -> float:
    size = float(whole.lstrip("-−+")) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
    return -size if whole[0] in "-−" or side in ("S", "W") else size


@lru_cache(4096)
def _plain(character: str) -> str:
    """One character for one, so that offsets hold: a styled letter becomes the plain one."""
    if character.isascii() or character == "º" or _FLAG.match(character * 2):
        return character
    name = unicodedata.name(character, "")
    if unicodedata.category(character) in ("Mn", "Mc"):
        return "\ufe0f" if "VARIATION" in name else "ª"
    if styled := _STYLED_LETTER.search(name):
        return styled[1]
    if character in _DIRECTION_MARKS:
        return " "
    if character in "™ℹ":
        return "|"
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def _gap(between: str) -> Gap:
    if _INSIDE_A_NAME.fullmatch(between):
        return Gap.SPACE
    if _BETWEEN_FIELDS.fullmatch(between):
        return Gap.COMMA
    return Gap.ARROW if _ARROW.search(_BOTH_WAYS.sub("", between)) else Gap.LIST
