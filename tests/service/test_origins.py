import pytest

from jorl._core.errors import PostError
from jorl._places.scope import Scope
from jorl._service.origins import read_origin


@pytest.fixture(scope="module")
def scope(default_model):
    return Scope(default_model.gazetteer)


@pytest.mark.parametrize(
    "pasted",
    [
        "43.66, -70.26",
        "43.66 -70.26",
        "43.66\t−70.26\n",
        "(43.66, -70.26)",
        "43,66; -70,26",
        "43.66° N, 70.26° W",
        "43°39'36\"N 70°15'36\"W",
        "lat: 43.66, lon: -70.26",
        "Longitude -70.26 Latitude 43.66",
        '{"lat": 43.66, "lng": -70.26}',
        "POINT(-70.26 43.66)",
        "geo:43.66,-70.26?z=9",
        "https://www.google.com/maps/@43.66,-70.26,14z",
        "https://www.google.com/maps/place/x/@40,-75,9z/data=!3d43.66!4d-70.26",
        "https://maps.apple.com/?ll=43.66%2C-70.26",
        "https://www.openstreetmap.org/#map=12/43.66/-70.26",
        "Portland, Maine",
    ],
)
def test_a_point_as_people_paste_it(scope, pasted):
    assert read_origin(pasted, scope)[0] == pytest.approx((43.66, -70.26), abs=0.02)


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("-122.4, 37.8", "latitude .* and then a longitude"),
        ("https://example.org/short", "holds no coordinates"),
        ("lat 43.66 S, lon 70.26 W", "no place"),
        ("lat 43,66 lon -70,26", "no place"),
        ("Springfield", "ambiguous"),
        ("1 " * 2000, "latitude"),
    ],
)
def test_what_is_no_point_is_refused(scope, pasted, cause):
    with pytest.raises(PostError, match=cause):
        read_origin(pasted, scope)
