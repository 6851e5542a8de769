import pytest

from jorl._places.training.evidence import weights_share
from tests.support import labeled, town_model


@pytest.mark.parametrize(
    ("line", "posts", "share"),
    [
        ("at [A] and [B]", 50, 0),
        ("at [A]", 51, 0.01),
        ("at [A]", 100, 0.5),
        ("at [A]", 250, 1),
        ("no place here", 1000, 0),
        ("[a review judges one mention of a post, as in |?][Leeds]", 400, 0),
    ],
)
def test_the_weights_move_with_the_amount_of_fully_labeled_text(line, posts, share):
    assert weights_share(town_model(), [labeled(line)] * posts) == share


def test_fifty_places_among_many_posts_move_no_weight():
    posts = [labeled("at [A]")] * 50 + [labeled("no place here")] * 300
    assert weights_share(town_model(), posts) == 0


def test_a_model_with_no_weights_takes_all_that_it_learns():
    assert weights_share(town_model().untrained(), [labeled("at [A]")]) == 1
