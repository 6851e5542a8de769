from jorl._kernel.core import Cues, MainPlaces
from jorl._places.locating.main_place import LOCATIONS, relevance_of
from recipes.locating.examples import examples
from recipes.locating.fitting import fitted
from recipes.locating.words import Words
from recipes.locating.written import written_posts


def test_the_kernel_applies_what_the_recipe_learns(linker, default_model):
    words = Words()
    written = list(examples(written_posts(default_model.gazetteer), linker, words))
    places = MainPlaces(relevance_of(linker._extents, fitted(written, words)), Cues([]))
    curves, link_of = default_model.calibration.curves, default_model.gazetteer.link
    right = 0
    for example in written:
        (location,), _ = places.of(example.findings, curves, 0, link_of, LOCATIONS)
        about = [span for span, x in zip(example.spans, example.names, strict=True) if x.is_about]
        right += ([(location.start, location.end)] if location else []) == about
    assert len(written) > 500
    assert right > 0.9 * len(written)
