"""Roles under moto's IAM checks, what the template promises, and what the logs hold."""

import json
import logging
import os
from contextlib import contextmanager
from unittest.mock import patch

import boto3
import pytest
from moto.core import enable_iam_authentication

from infra.demo_data import json_lines, labeled_reports
from infra.events import api_event, drop_event, one_epoch
from infra.local_stack import Context
from infra.template import Template
from jorl import StoreError
from jorl._core.s3.calls import client
from jorl._service import bulk


@contextmanager
def role_of(stack, function):
    role = stack.functions[function]["Role"]
    keys = boto3.client("sts").assume_role(RoleArn=role, RoleSessionName="test")["Credentials"]
    variables = {
        "AWS_ACCESS_KEY_ID": keys["AccessKeyId"],
        "AWS_SECRET_ACCESS_KEY": keys["SecretAccessKey"],
        "AWS_SESSION_TOKEN": keys["SessionToken"],
    }
    client.cache_clear()
    try:
        with patch.dict(os.environ, variables), enable_iam_authentication():
            yield
    finally:
        client.cache_clear()


def whole_life(stack, invoke, monkeypatch, text="at VivoCity"):
    """Every handler, with a drop that is continued once."""
    monkeypatch.setattr(bulk, "PART_BYTES", 1)
    monkeypatch.setattr(Context, "get_remaining_time_in_millis", lambda _: 0)
    drops = stack.bucket("DropBucket")
    drops.write("posts", text.encode())
    stack.bucket("TrainingBucket").write(
        "labeled/a", json_lines([*labeled_reports(), {"text": text}])
    )
    stack.bucket("TrainingBucket").write("unlabeled/a", text.encode())
    assert invoke("ApiFunction", api_event("POST", "/link", {"text": text}))["statusCode"] == 200
    assert invoke("ApiFunction", api_event("POST", "/link", {text: text}))["statusCode"] == 400
    for _ in range(2):
        invoke("BulkFunction", drop_event(drops, "posts"))
    assert stack.bucket("ResultBucket").read_json("results/posts/latest.json")
    assert one_epoch(invoke)["outcome"] == "promoted"


def test_each_handler_works_under_its_own_role(stack, registry, monkeypatch):
    def invoke(function, event):
        with role_of(stack, function):
            return stack.invoke(function, event)

    whole_life(stack, invoke, monkeypatch)


PLACES = {
    "pointer": ("ModelBucket", "models/current.json"),
    "drop": ("DropBucket", "posts"),
    "result": ("ResultBucket", "results/a"),
    "labels": ("TrainingBucket", "labeled/a"),
    "scratch": ("TrainingBucket", "scratch/a"),
}


@pytest.mark.parametrize(
    ("function", "reads", "writes"),
    [
        ("ApiFunction", {"pointer"}, set()),
        ("BulkFunction", {"pointer", "drop", "result"}, {"result"}),
        ("PlanFunction", {"pointer", "labels", "scratch"}, {"scratch"}),
        ("StepFunction", {"scratch"}, {"scratch"}),
        ("PromoteFunction", {"pointer", "scratch"}, {"pointer"}),
    ],
)
def test_each_role_is_refused_all_else(stack, function, reads, writes):
    def allowed(operation, *arguments):
        for name, (bucket, key) in PLACES.items():
            try:
                getattr(stack.bucket(bucket), operation)(key, *arguments)
                yield name
            except StoreError as error:
                assert "AccessDenied" in str(error)

    assert set(allowed("write", b"")) == PLACES.keys()
    with role_of(stack, function):
        assert (set(allowed("read")), set(allowed("write", b""))) == (reads, writes)


def test_no_log_holds_a_posts_text(stack, registry, monkeypatch, capsys, caplog):
    monkeypatch.setenv("POWERTOOLS_LOGGER_LOG_EVENT", "true")
    with caplog.at_level(logging.INFO):
        whole_life(stack, stack.invoke, monkeypatch, "a secret at VivoCity")
    logged = capsys.readouterr().out + str([vars(x) for x in caplog.records])
    assert all(x in logged for x in ("Replied", "BulkPosts", "Finished"))
    assert "secret at" not in logged and "needs water" not in logged


def test_buckets_are_private_encrypted_and_tls_only():
    template = Template()
    policies = {
        x["Bucket"]: x["PolicyDocument"]["Statement"]
        for x in template.of_type("S3::BucketPolicy").values()
    }
    for id_, bucket in template.of_type("S3::Bucket").items():
        assert (
            sum(bucket["PublicAccessBlockConfiguration"].values()) == 4
            and bucket["BucketEncryption"]
        )
        (denial,) = policies[template.name(id_)]
        assert (denial["Effect"], denial["Condition"]) == (
            "Deny",
            {"Bool": {"aws:SecureTransport": "false"}},
        )
        assert ("NotificationConfiguration" in bucket) == (id_ == "DropBucket")


def test_each_route_needs_iam_and_the_queue_outwaits_its_function():
    template = Template()
    (api,) = template.of_type("ApiGatewayV2::Api").values()
    routes = [route for path in api["Body"]["paths"].values() for route in path.values()]
    assert [x["security"] for x in routes] == [[{"AWS_IAM": []}]] * 3
    timeout = template.of_type("Lambda::Function")["BulkFunction"]["Timeout"]
    assert template.of_type("SQS::Queue")["DropQueue"]["VisibilityTimeout"] >= 6 * timeout
    assert '"*"' not in json.dumps(template.of_type("IAM::Role"))
