import pytest

from jorl._core.results import Link, Mention
from jorl._io.readers.sheets.authorship import Missing


def mentions(prefix, count, confidence=0.9, kind="city", country="FR", radius_km=5):
    link = Link("1", "A", kind, country, 0, 0, radius_km=radius_km)
    return [Mention(0, 1, f"{prefix}{n}", confidence - n % 2 / 10, link) for n in range(count)]


@pytest.mark.parametrize(
    ("gone", "sign"),
    [
        (mentions("b", 5), None),
        (mentions("b", 1, confidence=0.3) * 80, None),
        (mentions("b", 3, confidence=0.3), "less confident"),
        (mentions("b", 3, radius_km=500), "larger"),
        (mentions("b", 3, kind="state"), "kind"),
        (mentions("b", 3, country="US"), "country"),
        (mentions("b", 20), "many"),
    ],
)
def test_rows_are_gone_by_a_filter_if_they_are_many_or_of_one_sort(gone, sign):
    found = Missing(mentions("a", 100), gone).filter()
    assert sign in found if sign else found is None
