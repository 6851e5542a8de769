import threading
import time
from dataclasses import replace
from functools import cache

import pytest

from infra.local_stack import local_stack
from jorl._core.s3.calls import client
from jorl._core.s3.registry import Registry
from tests.service.faulty_s3 import FaultyS3
from tests.support import town_model


@cache
def bundle(number=0):
    """Models that differ in their confidence alone."""
    model = town_model()
    return replace(model, calibration=replace(model.calibration, link=(number, 2))).pack()


def publish(registry, data):
    version = registry.upload(data)
    assert registry.move(registry.current(), version)
    return version


@pytest.fixture
def stack():
    with local_stack(Shards=2, Epochs=2, Seed=5) as stack:
        yield stack


@pytest.fixture
def registry(stack):
    """With a first version published."""
    registry = Registry(stack.bucket("ModelBucket"), "models")
    publish(registry, bundle())
    return registry


@pytest.fixture
def pauses(monkeypatch):
    """The seconds of each sleep, none of which is slept."""
    monkeypatch.setattr(time, "sleep", (seconds := []).append)
    return seconds


@pytest.fixture
def s3(monkeypatch, pauses):
    with FaultyS3() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        client.cache_clear()
        yield server
        server.recovered.set()
        server.shutdown()
    client.cache_clear()
