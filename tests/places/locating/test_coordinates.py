import pytest


def written(linker, text, **options):
    location = linker.link(text, locate=True, **options).location
    return location if location and location.method == "coordinates" else None


@pytest.mark.parametrize(
    ("words", "point"),
    [
        ("Lat=44.90 Lon=10.94", (44.9, 10.94)),
        ("lon=10.94 lat=44.90", (44.9, 10.94)),
        ("Lat: 44,90 Lon: 10,94", (44.9, 10.94)),
        ("Lat/Lon: 11.79/-143.22", (11.79, -143.22)),
        ("N41.6/E144.1", (41.6, 144.1)),
        ("38.6N142.0E", (38.6, 142)),
        ("9.184 N,-70.615 W", (9.184, -70.615)),
        ("33°51'36\"S 151°12'00\"E", (-33.86, 151.2)),
        ("N 47° 36.0' W 122° 19.5'", (47.6, -122.325)),
        ("35-12.0N 014-30.0E", (35.2, 14.5)),
        ("33 51 36 S, 151 12 00 E", (-33.86, 151.2)),
        ("N 47 36.000 W 122 19.500", (47.6, -122.325)),
        ("Latitud: 14.1 Norte, Longitud: 92.2 Oeste", (14.1, -92.2)),
        ("POINT(2.2945 48.8584", (48.8584, 2.2945)),
        ('coordinates": [2.2945, 48.8584', (48.8584, 2.2945)),
        ('lat": 48.8584, "lng": 2.2945', (48.8584, 2.2945)),
        ("geo:37.7869,-122.3996", (37.7869, -122.3996)),
        ("-114.0719, 51.0447", (51.0447, -114.0719)),
        ("7.05 LS,106.6 BT", (-7.05, 106.6)),
        ("北緯10.2度、東経119.4度", (10.2, 119.4)),
    ],
)
def test_forms(linker, words, point):
    text = f"seen at {words} just now"
    location = written(linker, text)
    assert (location.lat, location.lon) == pytest.approx(point)
    assert text[location.start : location.end] == words


@pytest.mark.parametrize(
    "text",
    [
        "magnitudes 7.5, 7.4 in Guatemala",
        "tickets $12.50, 14.75 in Boston",
        "EUR/USD 1.0845/1.0847",
        "version v1.2345, 2.3456",
        "call 1.800.535.7252",
        "it ran 10.5 s 12.3 w",
        "scores 9.1234, 44.5678, 71.2345",
        "Lat 44.746, Lon 11...",
        "Lat 95.5 Lon 10.2",
        "19.43 N 99.13 O",
        "Flood in Calgary 12.4964, 41.9028",
    ],
)
def test_numbers_that_are_no_point(linker, text):
    assert written(linker, text) is None


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("Pothole in Boston N42.29 E71.09", (42.29, -71.09)),
        ("Fire in Berlin 13.4050, 52.5200", (52.52, 13.405)),
        ("Sismo en México 19.43 N 99.13 O", (19.43, -99.13)),
        ("Unfall in Berlin 52.52 N 13.40 O", (52.52, 13.4)),
        ("Flood in Paris 33.66°N 95.55°W", (33.66, -95.55)),
        ("Flood in Paris 33.6609, -95.5555", (33.6609, -95.5555)),
        ("Storm at 14.5N 40.2W is heading for Miami", (14.5, -40.2)),
        ("Crash in Calgary 51.04, -114.07", (51.04, -114.07)),
    ],
)
def test_a_named_place_settles_signs_and_order(linker, text, point):
    location = written(linker, text)
    assert (location.lat, location.lon) == pytest.approx(point)


def test_the_radius_follows_the_digits(linker):
    radii = [written(linker, f"44.{x}N 10.{x}E").radius_km for x in ("1", "12", "123456")]
    assert radii == [7.77, 0.777, 0.02]


@pytest.mark.parametrize("url", ["https://maps.example/?q={}", "https://x.example/maps/@{},15z"])
def test_a_map_url(linker, url):
    location = written(linker, "Meet here " + url.format("37.7869,-122.3996"))
    assert (location.lat, location.lon) == (37.7869, -122.3996)


@pytest.mark.parametrize("query", ["#map=15/48.8584/2.2945", "?mlat=48.8584&mlon=2.2945"])
def test_an_openstreetmap_url(linker, query):
    location = written(linker, f"Meet here https://www.openstreetmap.org/{query}")
    assert (location.lat, location.lon) == (48.8584, 2.2945)


def test_a_label_may_follow_a_lost_line_break(linker):
    assert written(linker, "08:12:05 UTCLat/Lon: 18.4216/121.37").lat == 18.4216
