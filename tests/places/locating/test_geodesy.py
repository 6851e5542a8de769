import pytest
from hypothesis import given
from hypothesis import strategies as st

from jorl._core.distance import distance_km
from jorl._places.locating.geodesy import angle_between, bearing_to, centre, destination

POINTS = st.tuples(st.floats(-90, 90), st.floats(-180, 180))
BEARINGS, KMS = st.floats(0, 360), st.floats(1, 3000)
DEGREE_KM = 111.195


@given(POINTS, BEARINGS, KMS)
def test_a_destination_lies_at_its_distance_and_bearing(start, bearing, km):
    lat, lon = end = destination(start, bearing, km)
    assert abs(lat) <= 90 and abs(lon) <= 180
    assert distance_km(start, end) == pytest.approx(km, rel=1e-4)
    assert angle_between(bearing_to(start, end), bearing) < 1e-3


@given(POINTS, BEARINGS, KMS)
def test_the_centre_of_two_points_is_halfway(start, bearing, km):
    middle = centre([(start, 1), (destination(start, bearing, km), 1)])
    assert distance_km(middle, destination(start, bearing, km / 2)) < 1e-3


@pytest.mark.parametrize(
    ("start", "bearing", "end"),
    [
        ((0, 179), 90, (0, -179)),
        ((0, -179), 270, (0, 179)),
        ((89, 10), 0, (89, -170)),
        ((-90, 30), 0, (-88, 30)),
    ],
)
def test_two_degrees_across_the_date_line_and_the_poles(start, bearing, end):
    assert destination(start, bearing, 2 * DEGREE_KM) == pytest.approx(end, abs=1e-3)
