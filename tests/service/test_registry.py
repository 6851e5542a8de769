import gzip

import pytest
from botocore.stub import Stubber

from infra.demo import jorl
from infra.first_model import publish_first_model
from jorl import BundleError, EntityLinker, JorlError, Linker, StoreError
from jorl._core.bundle import bundle_version
from jorl._core.s3.calls import client
from jorl._core.s3.registry import Registry
from jorl._places.model import Model
from jorl._service import serving
from tests.service.conftest import bundle, publish
from tests.support import FIXTURES, TOWN, found

FIRST, SECOND, THIRD = (bundle_version(bundle(x)) for x in range(3))


def served(stack):
    return stack.call("GET", "/model")[1]["model_version"]


def damage(stack, version):
    bucket, key = stack.bucket("ModelBucket"), f"models/versions/{version}.jorl"
    bucket.write(key, bucket.read(key)[:-1] + b"!")


def test_publish_list_and_roll_back(stack, registry, tmp_path):
    address = stack.bucket("ModelBucket").address()
    for number in (1, 2):
        (tmp_path / "model").write_bytes(bundle(number))
        jorl("publish", address, tmp_path / "model")
    assert jorl("publish", address, "default", "--if-empty") == ""
    listed = {
        x.split()[0]: x.endswith("served") for x in jorl("publish", address, "--list").split("\n")
    }
    assert listed == {FIRST: False, SECOND: False, THIRD: True}
    assert [jorl("publish", address, "--roll-back") for _ in range(2)] == [SECOND, FIRST]
    with pytest.raises(JorlError, match="no earlier version"):
        jorl("publish", address, "--roll-back")
    assert jorl("publish", address, "--to", THIRD) == registry.current().version == THIRD


def test_what_will_not_load_is_neither_published_nor_rolled_back_to(stack, registry, kb):
    for file in (TOWN, kb):
        with pytest.raises(BundleError):
            jorl("publish", stack.bucket("ModelBucket").address(), file)
    publish(registry, bundle(1))
    damage(stack, FIRST)
    for action in (registry.roll_back, lambda: registry.upload(bundle())):
        with pytest.raises(BundleError, match="altered"):
            action()
    assert registry.current().version == SECOND


def test_the_later_of_two_writers_loses(registry):
    seen = registry.current()
    assert registry.move(seen, registry.upload(bundle(1)))
    assert not registry.move(seen, registry.upload(bundle(2)))
    assert not registry.move(None, THIRD)
    assert (registry.current().version, registry.current().earlier) == (SECOND, (FIRST,))


def test_the_library_opens_s3_addresses(stack, registry, kb):
    address = stack.bucket("ModelBucket").address()
    for model in (address, registry.address(FIRST)):
        assert found(Linker.load(model).link("at VivoCity")) == [("VivoCity", "vivo")]
    with pytest.raises(BundleError, match="Nothing is published"):
        EntityLinker.load(address)
    with pytest.raises(StoreError, match="NoSuchBucket"):
        Linker.load("s3://no-such-bucket")
    jorl("publish", address, kb, "--kb")
    assert found(EntityLinker.load(address).link("in London")) == [("London", "London")]


def test_a_warm_function_looks_again_after_a_minute(stack, registry, monkeypatch):
    now = serving.time.monotonic()
    assert served(stack) == FIRST
    publish(registry, bundle(1))
    assert served(stack) == FIRST
    monkeypatch.setattr(serving.time, "monotonic", lambda: now + 2 * serving.REFRESH_SECONDS)
    assert served(stack) == SECOND


@pytest.mark.parametrize("is_warm", [True, False])
def test_the_old_version_is_served_if_the_new_will_not_load(
    stack, registry, monkeypatch, capsys, is_warm
):
    monkeypatch.setattr(serving, "REFRESH_SECONDS", 0)
    if is_warm:
        served(stack)
    damage(stack, publish(registry, bundle(1)))
    assert served(stack) == FIRST and "LoadFailures" in capsys.readouterr().out


def test_a_passing_fault_does_not_serve_an_old_version(stack, registry, monkeypatch):
    publish(registry, bundle(1))
    fetch, faults = Registry.fetch, [StoreError("slow down")]

    def failing(self, version):
        if faults:
            raise faults.pop()
        return fetch(self, version)

    monkeypatch.setattr(Registry, "fetch", failing)
    assert stack.call("GET", "/model")[0] == 503 and served(stack) == SECOND


def test_rolling_back_to_a_version_forgets_the_later_ones(registry):
    for number in (1, 2):
        publish(registry, bundle(number))
    assert (registry.roll_back(SECOND), registry.roll_back()) == (SECOND, FIRST)


def test_with_no_version_that_loads_the_api_says_so(stack, registry):
    damage(stack, FIRST)
    status, reply = stack.call("POST", "/link", {"text": "hi"})
    assert status == 503 and "cannot be loaded" in reply["error"]


def test_a_registry_of_layout_1_is_served(stack):
    data = gzip.decompress((FIXTURES / "format-1/joint.jorl.gz").read_bytes())
    pointer = (FIXTURES / "format-1/current.json").read_bytes()
    stack.bucket("ModelBucket").write(f"models/versions/{bundle_version(data)}.jorl", data)
    stack.bucket("ModelBucket").write("models/current.json", pointer)
    assert served(stack).encode() in pointer


def test_deploying_publishes_the_default_model_once(stack):
    bucket = stack.bucket("ModelBucket")
    described = {"StackName": "s", "CreationTime": 0, "StackStatus": "CREATE_COMPLETE"}
    described["Outputs"] = [{"OutputKey": "ModelBucket", "OutputValue": bucket.name}]
    (stub := Stubber(client("cloudformation"))).activate()
    for _ in range(2):
        stub.add_response("describe_stacks", {"Stacks": [described]}, {"StackName": "s"})
    publish_first_model("s")
    assert served(stack) == bundle_version(Model.load().pack())
    publish(registry := Registry(bucket, "models"), bundle())
    publish_first_model("s")
    assert registry.current().version == FIRST
