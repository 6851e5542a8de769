import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jorl import Linker, Post, PostError
from jorl._places.geocoding.words import find_coordinates
from tests.support import stored_model

SCOTLAND = "🏴" + "".join(chr(0xE0000 + ord(x)) for x in "gbsct") + "\U000e007f"


def place(linker, text, **options):
    """The answer's name and country, or None."""
    mentions = linker.geocode(text, **options).mentions
    return f"{mentions[0].link.name}, {mentions[0].link.country}" if mentions else None


@pytest.mark.parametrize(
    ("text", "name", "state"),
    [
        ("Leeds, UK", "Leeds", "England"),
        ("nola ⚜️", "New Orleans", "Louisiana"),
        ("norman ok", "Norman", "Oklahoma"),
        ("Buffalo", "Buffalo", "New York"),
        ("San Jose, CR", "San José", "San José"),
        ("München, Bayern", "Munich", "Bavaria"),
        (unicodedata.normalize("NFD", "Zürich 🧀"), "Zürich", "Zurich"),
        ("MELBOURNE FLORIDA", "Melbourne", "Florida"),
        ("charleston west virginia", "Charleston", "West Virginia"),
        ("Hope, British Columbia", "Hope", "British Columbia"),
        ("George, Washington", "George", "Washington"),
        ("Clyde Ohio", "Clyde", "Ohio"),
        ("Odense, Danmark", "Odense", "Denmark"),
        ("Earth, TX", "Earth", "Texas"),
        ("babylon ny", "Babylon", "New York"),
        ("portland or", "Portland", "Oregon"),
        ("Vancouver, WA", "Vancouver", "Washington"),
        ("Bunbury WA", "Bunbury", "Western Australia"),
        ("Dover, DE", "Dover", "Delaware"),
        ("Hamburg, DE", "Hamburg", "Hamburg"),
        ("Windsor, CAN", "Windsor", "Ontario"),
        ("Curitiba - PR", "Curitiba", "Paraná"),
        ("Worcester, Mass.", "Worcester", "Massachusetts"),
        ("USA, Texas, Paris", "Paris", "Texas"),
        ("Australia | Brisbane", "Brisbane", "Queensland"),
        ("221 Houston St, San Antonio, TX 78205", "San Antonio", "Texas"),
        ("Federal Way, WA", "Federal Way", "Washington"),
        ("Frankfurt (Oder)", "Frankfurt (Oder)", "Brandenburg"),
        ("Miami Beach", "Miami Beach", "Florida"),
        ("Greater Denver Area", "Denver", "Colorado"),
        ("she/her | ʙʀɪsᴛᴏʟ", "Bristol", "England"),
        ("M I A M I", "Miami", "Florida"),
        ("@boston_fan Tampa https://example.com/paris", "Tampa", "Florida"),
        ("London 🇨🇦", "London", "Ontario"),
        (f"Perth {SCOTLAND}", "Perth", "Scotland"),
        ("Leeds 🇳🇬", "Leeds", "England"),
        ("living in sunny Leeds", "Leeds", "England"),
        ("on a boat near Key West", "Key West", "Florida"),
        ("West, Texas", "West", "Texas"),
        ("NYC | LA", "New York City", "New York"),
        ("London via Leeds", "London", "England"),
        ("London, Paris, Tokyo", "London", "England"),
        ("Chicago ✈️ Miami", "Miami", "Florida"),
        ("Born in Ohio, living in Denver", "Denver", "Colorado"),
        ("ÜT: 35.2226,-97.4395", "Norman", "Oklahoma"),
    ],
)
def test_towns(linker, text, name, state):
    (mention,) = linker.geocode(text).mentions
    assert (mention.link.name, mention.link.kind) == (name, "city")
    assert state in mention.link.admin1


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("🇯🇵", "Japan", "country"),
        ("🇬🇧🇪🇺", "United Kingdom", "country"),
        (f"🇬🇧{SCOTLAND}", "Scotland", "state"),
        ("Suomi", "Finland", "country"),
        ("norge 🌲", "Norway", "country"),
        ("भारत", "India", "country"),
        ("Россия", "Russia", "country"),
        ("Cymru", "Wales", "state"),
        ("Trinidad & Tobago", "Trinidad and Tobago", "country"),
        ("TX → CA", "California", "state"),
        ("Liverpool, Nevada", "Nevada", "state"),
        ("liverpool nevada", "Nevada", "state"),
        ("Oxford, Kenya", "Kenya", "country"),
        ("Hawkins, IN", "Indiana", "state"),
        ("Tinytown, New York", "New York", "state"),
        ("Springfield, USA", "United States", "country"),
        ("all across Northern Ireland", "Northern Ireland", "state"),
    ],
)
def test_areas(linker, text, name, kind):
    (mention,) = linker.geocode(text).mentions
    assert (mention.link.name, mention.link.kind) == (name, kind)


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", "he/him", "N/A", "None", "unknown", "Earth", "worldwide", "home", "Hell"),
        *("somewhere over the rainbow", "in your heart", "Hogwarts", "Emerald City", "ok"),
        *("love me", "@london", "www.paris.com", "me@denver.org", "🏳️‍🌈", "🇺🇸🇲🇽", "District 12"),
        *("anywhere but Ohio", "Michael Jordan fan", "123 Washington Street", "Springfield"),
        *("George Washington", "roy washington"),
        *("0.000, 0.000", "-40.000, -130.000", "95.000, 10.000", "127.0.0.1"),
    ],
)
def test_no_place(linker, text):
    assert linker.geocode(text).mentions == ()


@pytest.mark.parametrize(
    ("text", "point"),
    [("33.87° S, 151.21° E", (-33.87, 151.21)), ("35°30′N 97°15′36″W", (35.5, -97.26))],
)
def test_coordinates_with_sides(text, point):
    assert find_coordinates(text) == (0, len(text), pytest.approx(point))


def test_confidence_falls_with_namesakes_and_rises_with_an_area(linker):
    texts = ("Cambridge", "Portland", "Portland, Oregon")
    low, middle, high = (linker.geocode(x).mentions[0].confidence for x in texts)
    assert low < 0.6 < middle < 0.95 < high
    assert linker.geocode("Cambridge", min_confidence=0.6).mentions == ()


def test_alternatives(linker):
    assert linker.geocode("Portland").mentions[0].alternatives == ()
    (other,) = linker.geocode("Portland", alternatives=1).mentions[0].alternatives
    assert other.link.admin1 == "Maine"
    assert 0.01 < other.confidence < 0.3


def test_near_is_a_hint_and_within_a_limit(linker):
    assert place(linker, "Birmingham", near="Atlanta") == "Birmingham, US"
    assert place(linker, Post("Birmingham", near=(33.7, -86.4))) == "Birmingham, US"
    assert place(linker, "Birmingham, UK", near="Atlanta") == "Birmingham, GB"
    assert place(linker, "Birmingham", within="US") == "Birmingham, US"
    for text in ("Paris, France", "🇫🇷", "48.8566, 2.3522"):
        assert place(linker, text, within="US") is None


def test_own_gazetteer(tmp_path):
    (tmp_path / "shops.csv").write_text(
        "id,name,lat,lon,address\n"
        "a,Kopi Corner,1.30,103.80,Orchard Road\nb,Kopi Corner,1.35,103.94,Tampines Avenue\n"
    )
    linker = Linker.load(gazetteers=tmp_path / "shops.csv")
    assert linker.geocode("kopi corner, Tampines").mentions[0].link.id == "b"
    assert linker.geocode("Kopi Corner, 5 Orchard Road").mentions[0].link.id == "a"
    assert place(linker, "Leeds, UK 🇬🇧 53.80, -1.55") is None


def test_released_model():
    linker = Linker(stored_model("format-1/world.jorl.gz"))
    assert place(linker, "houston tx") == "Houston, US"
    assert place(linker, "he/him") is None


def test_long_strings(linker):
    assert place(linker, "so " * 3000 + "glad to be back in Nairobi") == "Nairobi, KE"
    with pytest.raises(PostError, match="1,000,000"):
        linker.geocode("x" * 1_000_001)


PIECES = ["Paris", "TX", "new", "York", "St", "to", "and", "via", "not", "12", "🇫🇷", "é", "\u0301"]
GAPS = [" ", ", ", " | ", "→", "-", ".", "(", "\n", "\ud83d", "1.25", "@", "&"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES + GAPS) | st.characters(), max_size=14).map("".join))
def test_any_string_gives_at_most_one_linked_mention(linker, text):
    mentions = linker.geocode(text, alternatives=2).mentions
    assert len(mentions) <= 1
    for mention in mentions:
        assert mention.link
        assert mention.text == text[mention.start : mention.end] != ""
        assert 0.3 < mention.confidence < 1
