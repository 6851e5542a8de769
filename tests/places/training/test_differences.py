from jorl._core.post import Post
from jorl._places.training.correcting.corrector import corrected
from jorl._places.training.differences import Change, compare
from tests.support import labeled, town_model


def test_each_kind_of_change_is_counted_by_name():
    lines = ["at [KFC|kfc-lot]", "play at Cable Car", "at [the hive]", "at [VivoCity east wing]"]
    posts = list(map(labeled, [*lines, "at [Starbucks|starbucks]"]))
    new = corrected(town_model(), posts)
    differences = compare(town_model(), new, (Post(x.text) for x in posts * 2))
    assert (differences.posts, differences.changed_posts) == (10, 8)
    assert {(x.change, x.name): count for x, count in differences.counts.items()} == {
        (Change.RELINKED, "KFC"): 2,
        (Change.DROPPED, "Cable Car"): 2,
        (Change.ADDED, "the hive"): 2,
        (Change.RESIZED, "VivoCity east wing"): 2,
    }
