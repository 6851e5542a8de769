import pytest

from jorl._core.results import Link, Mention
from jorl._io.readers.sheets.authorship import Missing


def mentions(prefix, count, confidence=0.9, kind="city", country="FR"):
    link = Link("1", "A", kind, country, 0, 0)
    return [Mention(0, 1, f"{prefix}{n}", confidence - n % 2 / 10, link) for n in range(count)]


@pytest.mark.parametrize(
    ("gone", "sign"),
    [
        (mentions("b", 5), None),
        (mentions("b", 1, confidence=0.3) * 80, None),
        (mentions("b", 3, confidence=0.3), "less confident"),
        (mentions("b", 3, kind="state"), None),
        (mentions("b", 3, country="US") + mentions("c", 3, country="JO"), "country"),
        (mentions("b", 5, kind="state"), "kind"),
        (mentions("b", 5, country="US"), "country"),
        (mentions("b", 20), "many"),
    ],
)
def test_rows_are_gone_by_a_filter_if_they_are_many_or_of_one_sort(gone, sign):
    found = Missing(mentions("a", 100), gone).filter()
    assert sign in found if sign else found is None
