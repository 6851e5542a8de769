"""The API's function while S3 fails."""

import json
import threading

import pytest

from infra.local_stack import LocalStack
from infra.template import Template
from jorl._core.s3.bucket import Bucket
from jorl._core.s3.registry import Registry
from jorl._service import serving
from tests.service.conftest import bundle, publish
from tests.service.test_registry import FIRST, SECOND, served

POINTER, NEW_MODEL = "models/current.json", f"models/versions/{SECOND}.jorl"


@pytest.fixture
def api(s3, monkeypatch):
    """A warm function, whose next request finds a second version published."""
    monkeypatch.setattr(serving, "REFRESH_SECONDS", 0)
    stack, registry = LocalStack(Template()), Registry(Bucket("bucket"), "models")
    publish(registry, bundle())
    assert served(stack) == FIRST
    publish(registry, bundle(1))
    s3.ranges.clear()
    return stack


def metrics_in(log):
    lines = [json.loads(x) for x in log.splitlines() if "CloudWatchMetrics" in x]
    return {name for line in lines for name in line if name.endswith("Failures")}


@pytest.mark.parametrize("key", [POINTER, NEW_MODEL])
def test_the_loaded_version_answers_while_s3_stalls(api, s3, monkeypatch, key):
    s3.faults[key].append(("stall", 10))
    with monkeypatch.context() as patched:
        patched.setattr(serving, "LOOK_SECONDS", 0.05)
        assert [served(api) for _ in range(3)] == [FIRST] * 3
    s3.recovered.set()
    assert served(api) == SECOND and s3.ranges[NEW_MODEL] == [None]


def test_a_load_goes_on_in_later_requests_since_lambda_freezes_it_between(api, s3, monkeypatch):
    waits, join = [], threading.Thread.join
    monkeypatch.setattr(threading.Thread, "join", lambda x, limit: waits.append(limit))
    monkeypatch.setattr(serving, "REFRESH_SECONDS", 60)
    s3.faults[NEW_MODEL].append(("stall", 10))
    assert [served(api) for _ in range(3)] == [FIRST] * 3
    assert 2 >= waits[0] > waits[1] == waits[2] > 0
    monkeypatch.setattr(threading.Thread, "join", lambda x, _=None: join(x))
    s3.recovered.set()
    assert served(api) == SECOND


def test_a_cold_function_refuses_in_time_and_keeps_its_download(api, s3, monkeypatch):
    api.forget_containers()
    s3.faults[NEW_MODEL].append(("stall", 10))
    assert api.functions["ApiFunction"]["Timeout"] > serving.COLD_SECONDS
    with monkeypatch.context() as patched:
        patched.setattr(serving, "COLD_SECONDS", 0.05)
        status, reply = api.call("GET", "/model")
    assert status == 503 and "try again" in reply["error"]
    s3.recovered.set()
    assert served(api) == SECOND and s3.ranges[NEW_MODEL] == [None]


@pytest.mark.parametrize(
    ("key", "fault", "metric"),
    [
        (POINTER, "SlowDown", "StoreFailures"),
        (POINTER, "broken error", "StoreFailures"),
        (NEW_MODEL, "SlowDown", "StoreFailures"),
        (NEW_MODEL, ("reset", 0), "StoreFailures"),
        (NEW_MODEL, "NoSuchKey", "LoadFailures"),
    ],
)
def test_only_the_versions_own_fault_says_to_roll_back(
    api, s3, monkeypatch, capsys, key, fault, metric
):
    monkeypatch.setattr(serving, "LOOK_SECONDS", None)
    s3.faults[key] += [fault] * 50
    assert served(api) == FIRST and metrics_in(capsys.readouterr().out) == {metric}
    alarms = {x["MetricName"]: x for x in api.template.of_type("CloudWatch::Alarm").values()}
    assert ("roll back" in alarms[metric]["AlarmDescription"]) == (metric == "LoadFailures")


def test_a_version_too_large_to_load_leaves_the_old_one_served(api, monkeypatch, capsys):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(Registry, "fetch", exhausted)
    assert served(api) == FIRST and metrics_in(capsys.readouterr().out) == {"LoadFailures"}
