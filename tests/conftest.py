import pytest
from hypothesis import settings

from jorl import Linker
from jorl._model.model import Model

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def default_model():
    return Model.load()


@pytest.fixture(scope="session")
def linker(default_model):
    return Linker(default_model)
