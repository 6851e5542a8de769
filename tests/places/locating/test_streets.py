"""Crossings and stretches, as posts write them."""

import pytest

from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.streets import words
from tests.gazetteer.streets.support import feature, geojson, linker_of, metres_from, point, spot

# Streets by their metres north, and avenues by their metres east. Each street meets each avenue.
STREETS = {
    "Main Street": 0,
    "5th Street": 400,
    "6th Street": 800,
    "Johnson Street": 1200,
    "Bread Street": 1600,
    "Macleod Trail SE": 2000,
    "I-35": 2400,
    "Southwest 19th Street": 2800,
    "Landstrasse": 3200,
    "Texas Street": 3600,
    "K Street": 4000,
    "Pine Street": 4400,
    "Deerfoot Trail": 4700,
}
AVENUES = {
    "1st Avenue": 0,
    "5th Avenue": 200,
    "6th Avenue": 400,
    "Smith Avenue": 800,
    "Water Avenue": 1200,
    "25 Avenue SE": 1600,
    "Highway 1": 2000,
    "Tidwell Road": 2400,
    "Zollstrasse": 2800,
    "Louisiana Avenue": 3200,
    "Saint Mary's Road": 3600,
    "Mühleweg": 4000,
    "FM 1960": 4400,
    "Broadway": 4800,
    "Chestermere Road": 4900,
}


@pytest.fixture(scope="module", params=["alone", "with world"])
def city(request, tmp_path_factory):
    features = [feature(x, (north, -100), (north, 5000)) for x, north in STREETS.items()]
    features += [feature(x, (-100, east), (5000, east)) for x, east in AVENUES.items()]
    features.append(feature("Alte Landstrasse", (-900, 0), (-900, 300)))
    world = Gazetteer.world()
    others = [world] if request.param == "with world" else []
    return linker_of(geojson(tmp_path_factory.mktemp("city"), *features), *others, world=world)


@pytest.mark.parametrize(
    ("text", "north", "east"),
    [
        *(
            (f"Main St {x} 1st Ave", 0, 0)
            for x in ("and", "&", "&amp;", "& amp ;", "at", "@", "/", "x", "near")
        ),
        ("MAIN/1ST", 0, 0),
        ("crash at main and first", 0, 0),
        ("First Avenue & Main St.", 0, 0),
        ("Main St . & amp ; 1st Ave . is flooded", 0, 0),
        ("Main and 1st in Calgary", 0, 0),
        ("Crews from Edmonton are at Main St and 1st Ave #yyc", 0, 0),
        ("where Main meets Tidwell", 0, 2400),
        ("Main St at its junction with Tidwell Rd", 0, 2400),
        ("100 Main St, just north of Tidwell", 0, 2400),
        ("Fifth and Broadway", 400, 4800),
        ("5 St &amp; 6 Ave", 400, 400),
        ("the corner of Johnson and Smith", 1200, 800),
        ("Crash at Johnson and Smith", 1200, 800),
        ("corner of bread and water", 1600, 1200),
        ("Macleod Trail is shut at 25 Ave SE", 2000, 1600),
        ("macleod tr & 25th avenue s.e.", 2000, 1600),
        ("Macleod and Twenty-Fifth Ave", 2000, 1600),
        ("I35 NB at Hwy 1", 2400, 2000),
        ("IH-35 Northbound At FM-1960", 2400, 4400),
        ("Interstate 35 @ 1960", 2400, 4400),
        ("35N at Tidwell is flooded", 2400, 2400),
        ("SW 19th & Tidwell", 2800, 2400),
        ("S.W. 19 and St Marys Rd", 2800, 3600),
        ("Unfall Landstr./Zollstr.", 3200, 2800),
        ("LANDSTRASSE ECKE ZOLLSTRASSE", 3200, 2800),
        ("Kreuzung Land- und Zollstraße", 3200, 2800),
        ("Kreuzung Landstrasse-Muehleweg", 3200, 4000),
        ("Land Str und Mühle Weg", 3200, 4000),
        ("the Main-Tidwell intersection", 0, 2400),
        ("Parked at K & 1st", 4000, 0),
        ("Deerfoot and Tidwell is a mess", 4700, 2400),
        ("19th and Smith is gone", 2800, 800),
        ("Main & Smith", 0, 800),
        ("25 Ave SE@Macleod", 2000, 1600),
        ("I-35 at OK-1", 2400, 2000),
        ("A van turned from Main St onto Tidwell Rd", 0, 2400),
        ("I-35 ramp to Tidwell Rd closed", 2400, 2400),
        ("Main St E is closed by police at Tidwell Rd", 0, 2400),
        ("Main St and Tidwell Rd, both directions", 0, 2400),
    ],
)
def test_crossings(city, text, north, east):
    location = spot(city, text)
    assert location.method == "junction"
    assert metres_from(location, north, east) < 5
    assert location.radius_km == (0.3 if "near" in text or "north of" in text else 0.05)


@pytest.mark.parametrize("joining", ["by", "past", "before", "just off", "is flooded around"])
def test_a_spot_beside_a_crossing(city, joining):
    location = spot(city, f"Main St {joining} Tidwell Rd")
    assert metres_from(location, 0, 2400) < 5 and location.radius_km == 0.3


def test_a_distance_from_a_crossing_widens_its_radius(city):
    assert spot(city, "2 blocks north of Main St and 1st Ave").radius_km == 0.35
    assert spot(city, "I-35, 1 mile west of Tidwell Rd").radius_km == 1.66


def test_a_crossing_rests_on_its_words(city):
    location = spot(city, text := "🚧 Avoid Main St. &amp; 1st Ave today")
    assert text[location.start : location.end] == "Main St. &amp; 1st Ave"


@pytest.mark.parametrize(
    ("text", "north", "east", "radius_km"),
    [
        ("Main St between 1st Ave and Smith Ave", 0, 400, 0.45),
        ("Main is closed from 1st to Smith", 0, 400, 0.45),
        ("Main St closed, 1st Ave to Smith Ave", 0, 400, 0.45),
        ("Tidwell btwn 5th and 6th Streets", 600, 2400, 0.25),
        ("Between Main & Johnson on Broadway", 600, 4800, 0.65),
        ("Landstr. zwischen Zollstr. und Mühleweg", 3200, 3400, 0.65),
        ("Landstrasse von der Zollstrasse bis zur Tidwell Road", 3200, 2600, 0.25),
        ("on Tidwell between Johnson and Pine", 2800, 2400, 1.65),
        ("Main St (1st Ave - Smith Ave) is closed", 0, 400, 0.45),
        ("1st Ave between Main St and 5th St", 200, 0, 0.25),
    ],
)
def test_stretches(city, text, north, east, radius_km):
    location = spot(city, text)
    assert location.method == "between"
    assert metres_from(location, north, east) < 5
    assert location.radius_km == pytest.approx(radius_km, abs=0.011)


@pytest.mark.parametrize(
    "text",
    [
        "Johnson and Smith",
        "Police say Johnson and Smith were arrested",
        "I work at Johnson and Smith",
        "Flood victims live on bread and water",
        "FLOOD VICTIMS LIVE ON BREAD AND WATER",
        "5 and 6",
        "Crash at 5 and 6",
        "5/6",
        "closed on the 5th and 6th",
        "Floods close in on Texas and Louisiana",
        "Fire on Main St at 6",
        "Fire on Main St at 6:30",
        "Crash on Main St and 6 people are hurt",
        "Flooding on Main St and water is rising",
        "There is no water and Main St is closed",
        "Water at Main St is rising",
        "Main St is closed. We are at Tidwell Rd",
        "Main St and 5th St",  # they never meet
        "5th and 6th Streets",
        "5th and 6th Ave",  # not 5th Street
        "Main Ave and Tidwell Rd",
        "Macleod Trail and 25 Ave SW",
        "US 35 at Tidwell Rd",
        "Alte Landstrasse / Zollstrasse",
        "Old Main St and Tidwell Rd",
        "Land und Zoll",
        "Smith says that talks between Johnson and Pine are closed",
        "I-35 near Chestermere",  # a town
        "10 km north of Main St and 1st Ave",
        "Closed: Pine St, Main St and Tidwell Rd",
        "Closed: Unknown Rd, Main St and Tidwell Rd",
        "Main St and Tidwell Rd and Pine St are closed",
        "both Main St and Tidwell Rd",
        "Main St and Tidwell Rd are both closed",
        "I live on Main St and work at Tidwell Rd",
        "Main St is fine but there is a crash at Tidwell Rd",
        "Main St was closed by Smith",
        "Fire leaves around 35 hurt at Smith",
        "Main St reopened after Tidwell Rd flooded",
        "Police named it after Johnson and Smith",
        "somewhere between Main St and Tidwell Rd",
        "a bus from Main St to Tidwell Rd",
        "Main St is closed between 1 and 6",
        "Main and 1st in Seattle",
        "main st and 1st ave in seattle",
        "Main St & 1st Ave, Edmonton, Alberta",
        "#Phoenix crash on Main St at 1st Ave",
        "Crashes on Main St at 1st Ave; Pine St at Broadway",  # far apart
    ],
)
def test_no_crossing(city, text):
    assert spot(city, text) is None


def test_a_far_writers_main_street_is_not_this_one(city):
    assert spot(city, "Main St & 1st Ave", near=(47.6, -122.3)) is None
    assert spot(city, "Macleod Trail & Tidwell Rd", near=(47.6, -122.3))


def test_another_towns_corner_is_not_pinned_on_a_street_here(city):
    text = "Crash on Tidwell Road at Main Street in Seattle"
    location = city.link(text, locate=True).location
    assert location is None or location.link.name == "Seattle"


def test_a_long_post(city):
    assert spot(city, "Main St & 1st Ave. Then 5 and 6. " * 3000).method == "junction"


@pytest.mark.parametrize(
    ("street", "other", "text"),
    [
        ("Calle de Alcalá", "Avenida Gran Vía", "Choque en calle Alcalá esquina con Av. Gran Vía"),
        ("Calle 26", "Carrera 7", "Cl 26 con Cra 7"),
        ("Rua Augusta", "Avenida Paulista", "Acidente na R. Augusta com a Av. Paulista"),
        (
            "Rue de Rivoli",
            "Boulevard de Sébastopol",
            "à l'angle de la rue de Rivoli et du bd Sébastopol",
        ),
        ("Via Roma", "Corso Garibaldi", "Incidente in via Roma angolo c.so Garibaldi"),
        ("Kerkstraat", "Beukenlaan", "op de hoek van de Kerkstr. en de Beukenlaan"),
        ("Jalan Sudirman", "Jalan Thamrin", "Macet di perempatan Jl. Sudirman - Jl. Thamrin"),
        ("İstiklal Caddesi", "Mis Sokağı", "Istiklal Cad. ile Mis Sokak köşesinde"),
        ("Тверская улица", "проспект Мира", "ДТП на пересечении Тверской улицы и проспекта Мира"),
        ("شارع التحرير", "شارع النيل", "حادث عند تقاطع شارع التحرير مع شارع النيل"),
        ("明治通り", "青山通り", "明治通りと青山通りの交差点で事故"),
    ],
)
def test_other_languages(tmp_path, street, other, text):
    source = geojson(
        tmp_path, feature(street, (0, -99), (0, 99)), feature(other, (-99, 0), (99, 0))
    )
    assert metres_from(spot(linker_of(source), text), 0, 0) < 5


def test_namesakes(tmp_path):
    features = []
    for village, north in (("Oberdorf", 0), ("Unterdorf", 4000)):
        features += [
            feature("Dorfstrasse", (north, -200), (north, 200)),
            feature("Kirchweg", (north - 99, 0), (north + 99, 0)),
            feature(village, category="village")
            | {"geometry": {"type": "Point", "coordinates": point(north, 300)[::-1]}},
        ]
    linker = linker_of(geojson(tmp_path, *features, feature("Birkenweg", (4000, 150), (4200, 150))))
    (south, west), (north, east) = point(3000, -900), point(5000, 900)
    assert metres_from(spot(linker, "Dorfstrasse / Birkenweg"), 4000, 150) < 5
    text = "Dorfstrasse / Kirchweg"
    assert linker.link("Crash on Dorfstrasse at Kirchweg", locate=True).location is None
    assert spot(linker, text) is None
    for location in (
        spot(linker, f"{text} in Unterdorf"),
        spot(linker, f"Unterdorf: Unfall {text}"),
        spot(linker, text, near=point(3800, 0)),
        spot(linker, text, within=(west, south, east, north)),
    ):
        assert metres_from(location, 4000, 0) < 5


def test_a_wide_municipality_does_not_hide_where_its_village_is(tmp_path):
    def outline(name, north, half):
        ring = [
            point(north + y * half, x * half)[::-1]
            for y, x in ((1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1))
        ]
        return feature(name, category="municipality") | {
            "geometry": {"type": "Polygon", "coordinates": [ring]}
        }

    def village(name, north):
        return feature(name, category="village") | {
            "geometry": {"type": "Point", "coordinates": point(north, 0)[::-1]}
        }

    features = [outline("Oberdorf", 0, 8000), village("Oberdorf", 0)]
    features += [outline("Ferndorf", -9000, 3000), village("Ferndorf", -9000)]
    for north in (0, 7000):
        features.append(feature("Dorfstrasse", (north, -200), (north, 200)))
        features.append(feature("Kirchweg", (north - 99, 0), (north + 99, 0)))
    linker = linker_of(geojson(tmp_path, *features))
    assert metres_from(spot(linker, "Dorfstrasse / Kirchweg in Oberdorf"), 0, 0) < 5
    assert spot(linker, "Dorfstrasse / Kirchweg in Ferndorf") is None


def test_within_judges_a_crossing_by_where_it_is_and_not_by_a_long_roads_middle(tmp_path):
    sides = [feature(x, (-99, east), (99, east)) for x, east in (("Oak Rd", 0), ("Fir Rd", 9000))]
    linker = linker_of(geojson(tmp_path, feature("Highway 1", (0, -9000), (0, 9000)), *sides))
    for east, inside, outside in ((0, "Oak", "Fir"), (9000, "Fir", "Oak")):
        box = (*point(-500, east - 500)[::-1], *point(500, east + 500)[::-1])
        assert spot(linker, f"Hwy 1 at {inside} Rd", within=box)
        assert not spot(linker, f"Hwy 1 at {outside} Rd", within=box)


def test_a_crescent_meets_its_street_twice_and_a_stretch_follows_its_bend(tmp_path):
    source = geojson(
        tmp_path,
        feature("Elm St", (0, -100), (0, 700)),
        feature("Ash Crescent", (0, 0), (500, 0), (500, 600), (0, 600)),
        feature("Oak Rd", (100, -100), (100, 0)),
        feature("Fir Rd", (100, 600), (100, 700)),
    )
    linker = linker_of(source)
    twice = spot(linker, "Elm St at Ash Cres")
    assert max(metres_from(twice, 0, x) for x in (0, 600)) < 1000 * twice.radius_km < 700
    assert metres_from(spot(linker, "Ash Cres between Oak Rd and Fir Rd"), 500, 300) < 5


def test_no_spelling_stands_for_two_words():
    usual = {}
    for text, spelling, _ in (x for lists in words._lists() for x in words._phrases(lists)):
        if spelling:
            assert usual.setdefault(text, spelling) == spelling, text
