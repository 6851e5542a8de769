import pytest

from jorl import PostError
from jorl._core.radius import parse_radius


@pytest.mark.parametrize(
    ("typed", "km"),
    [("5", 5), (" 5 KM", 5), ("0,5", 0.5), (".5km", 0.5), ("500m", 0.5), ("1mi", 1.609344)],
)
def test_a_typed_radius(typed, km):
    assert parse_radius(typed) == pytest.approx(km)


@pytest.mark.parametrize("typed", ["", "0", "-1", "nan", "inf", "far", "5 ft", "1,000", "1" * 99])
def test_an_unclear_typed_radius(typed):
    with pytest.raises(PostError, match="maximum radius"):
        parse_radius(typed)


@pytest.mark.parametrize("method", ["link", "geocode"])
@pytest.mark.parametrize("radius", [0, -1, float("nan"), "5", True, [5]])
def test_the_library_takes_only_a_number_over_0(linker, method, radius):
    with pytest.raises(PostError, match="maximum radius"):
        getattr(linker, method)("Oslo", max_radius=radius)
