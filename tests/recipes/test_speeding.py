from recipes.places.speeding import fit_floors
from tests.kernel.test_pruning import TEXTS, links, with_floors


def test_fitted_floors_lie_just_under_the_mentions(default_model):
    def mentions(floors):
        return sum(map(len, links(with_floors(default_model, floors))))

    floors = fit_floors([default_model], TEXTS)
    assert mentions(None) - 4 <= mentions(floors) <= mentions(None)
    assert mentions([x + 200 for x in floors]) < mentions(None) - 4
