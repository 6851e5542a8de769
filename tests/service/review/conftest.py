from functools import partial

import pytest

from tests.service.review.support import Reviewer


@pytest.fixture
def start(default_model, tmp_path):
    """Starts a review of some texts, again and again with the same files."""
    return partial(Reviewer, default_model, tmp_path)
