"""From a survey of a collection to the model that is adapted to it."""

from dataclasses import replace

from jorl._places.adaptation.adaptation import Adaptation
from jorl._places.adaptation.mixture import fit_mixture
from jorl._places.adaptation.regions import learn_regions
from jorl._places.adaptation.senses import learn_senses
from jorl._places.adaptation.sites import find_sites
from jorl._places.adaptation.survey import Survey, check_adaptable
from jorl._places.adaptation.words import learn_words
from jorl._places.model import Model


def adapted(model: Model, survey: Survey) -> Model:
    """The weights stay as they are, and an earlier adaptation is replaced."""
    check_adaptable(model)
    regions, senses = [], []
    sites = find_sites(model.gazetteer, survey)
    if len(sites.row):
        mixture = fit_mixture(model.gazetteer, sites)
        senses = list(learn_senses(model, survey, sites, mixture))
        regions = list(learn_regions(model.gazetteer, sites, mixture, senses))
    words = learn_words(model.gazetteer, survey, senses)
    return replace(model, adaptation=Adaptation(survey.posts, regions, senses, words))
