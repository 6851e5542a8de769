import json
import os
import subprocess
import sys
import tomllib

import pytest

from infra.template import Template
from tests.support import ROOT


def test_two_stacks_with_their_own_prefixes_share_no_schedule():
    (first,), (second,) = (
        Template({"BucketPrefix": x}).of_type("Scheduler::Schedule").values() for x in "ab"
    )
    assert first["Name"] != second["Name"]


@pytest.mark.parametrize("name", ["AWS_REGION", "AWS_DEFAULT_REGION"])
def test_make_passes_on_the_region_by_the_name_that_boto3_reads(name):
    shown = subprocess.check_output(
        ["make", "-f", "infra/stack.mk", "-f", "-", "show"],
        input="show: ; @echo $$AWS_DEFAULT_REGION",
        env={"PATH": os.environ["PATH"], name: "eu-west-1"},
        text=True,
        cwd=ROOT,
    )
    assert shown == "eu-west-1\n"


def test_the_layer_is_built_with_the_pythons_that_make_was_given():
    # As under `sam build`, the inner make has only the environment to go by.
    shown = subprocess.check_output(
        ["make", "-s", "-f", "-", "PYTHON=/my/python", "PYTHON313=/my/3.13"],
        input="outer: ; MAKEFLAGS= make -n -f layers/jorl/Makefile",
        text=True,
        cwd=ROOT,
    )
    assert "/my/python layers/jorl/build_layer.py" in shown and "/my/3.13" in shown


def test_the_extra_brings_what_aws_login_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["optional-dependencies"]["aws"][0].startswith("boto3[crt]")


def test_the_first_model_names_a_problem_with_credentials(tmp_path, s3):
    (config := tmp_path / "config").write_text("[default]\nlogin_session = arn:aws:iam::1:user/a")
    kept = ("PYTHONPATH", "AWS_DEFAULT_REGION", "AWS_EC2_METADATA_DISABLED", "AWS_ENDPOINT_URL")
    variables = {x: os.environ.get(x, "") for x in kept}
    done = subprocess.run(
        [sys.executable, ROOT / "infra/first_model.py", "jorl"],
        env=variables | {"AWS_CONFIG_FILE": config, "HOME": tmp_path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and done.stderr.startswith("Cannot use the stack jorl")
    assert "login" in done.stderr and "`make deploy` again" in done.stderr


def test_scratch_outlasts_the_14_days_in_which_a_run_can_be_redriven():
    rules = Template().of_type("S3::Bucket")["TrainingBucket"]["LifecycleConfiguration"]["Rules"]
    assert [x["ExpirationInDays"] > 15 for x in rules if x.get("Prefix") == "scratch/"] == [True]


def test_each_map_is_bounded_and_each_task_outwaits_a_throttle():
    states = json.loads((ROOT / "infra/retraining.asl.json").read_text())["States"].values()
    maps = [x for x in states if x["Type"] == "Map"]
    assert {x.get("MaxConcurrencyPath") for x in maps} == {"$.shard_concurrency"}
    inner = [state for x in maps for state in x["ItemProcessor"]["States"].values()]
    longest_drop = Template().of_type("Lambda::Function")["BulkFunction"]["Timeout"]
    for task in (x for x in (*states, *inner) if x["Type"] == "Task"):
        throttled, other = task["Retry"][-2:]
        assert "Lambda.TooManyRequestsException" in throttled["ErrorEquals"]
        assert throttled["JitterStrategy"] == other["JitterStrategy"] == "FULL"
        assert throttled["MaxAttempts"] * throttled["MaxDelaySeconds"] / 2 > 2 * longest_drop
