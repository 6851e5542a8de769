import json
import signal
import subprocess
import sys
from base64 import b64encode
from http.client import HTTPConnection
from urllib.request import urlopen

import pytest

from infra.demo_data import json_lines
from infra.events import api_event
from jorl import EntityLinker, Linker
from jorl._core.s3.registry import Registry
from jorl._service import api
from tests.service.conftest import bundle, publish
from tests.service.test_bulk import results_of
from tests.support import ROOT, jorl, serving

POSTS = [
    {"id": "a", "text": "lunch at KFC with Obama 🍗", "near": [10.121, 19.941], "author": "ann"},
    {"id": "b", "text": "coffee at Starbucks", "context": ["shopping at VivoCity in London"]},
    {"id": "c", "text": "thanks @bo", "display_names": {"bo": "Barack Obama"}},
]


@pytest.mark.parametrize("path", ["/link", "/entities"])
def test_the_library_the_api_and_bulk_agree(stack, registry, kb, path):
    publish(Registry(stack.bucket("ModelBucket"), "kb"), kb.read_bytes())
    linker = (Linker if path == "/link" else EntityLinker).load(
        stack.bucket("ModelBucket").address()
    )
    expected = [result.to_dict() for result in linker.link_many(POSTS)]
    _, batch = stack.call("POST", path, {"posts": POSTS})
    assert batch["results"] == expected and expected[0]["mentions"]
    version = {"model_version": batch["model_version"]}
    assert [stack.call("POST", path, post)[1] for post in POSTS] == [x | version for x in expected]
    stack.bucket("DropBucket").write(key := f"{path[1:]}/posts", json_lines(POSTS))
    assert stack.deliver() == [] and results_of(stack, key)[1] == expected


def test_options_and_an_error_for_each_bad_item(stack, registry, monkeypatch):
    monkeypatch.setattr("jorl._core.post.MAX_POST_LENGTH", 25_000)  # no body holds a longer post
    posts = ["lunch at KFC", 5, {"id": 9, "text": "x" * 25_001}]
    request = {"posts": posts, "near": "10.121,19.941", "alternatives": 1, "min_confidence": 0.1}
    good, number, long = stack.call("POST", "/link", request)[1]["results"]
    (mention,) = good["mentions"]
    assert (mention["link"]["id"], len(mention["alternatives"])) == ("kfc-lot", 1)
    assert "string" in number["error"] and (long["id"], "25,000" in long["error"]) == ("9", True)


def test_a_long_text(stack, registry):
    text = "Nothing happened that day. " * 4000 + "lunch at KFC"
    status, result = stack.call("POST", "/link", {"text": text})
    assert (status, [x["start"] for x in result["mentions"]]) == (200, [len(text) - 3])


def test_near_by_name_and_within_for_one_post_and_a_batch(stack, registry):
    for options, id_ in [
        ({"near": "kfc-lot"}, "kfc-lot"),
        ({"within": [19.9, 10.11, 19.95, 10.13]}, "kfc-lot"),
        ({"within": ["19.9,10.11,19.95,10.13"], "near": "kfc-central"}, "kfc-lot"),
        ({"near": "kfc-central"}, "kfc-central"),
    ]:
        alone = stack.call("POST", "/link", {"text": "lunch at KFC", **options})[1]
        batch = stack.call("POST", "/link", {"posts": ["lunch at KFC"], **options})[1]
        assert alone["mentions"] == batch["results"][0]["mentions"]
        assert alone["mentions"][0]["link"]["id"] == id_


def test_bad_requests_name_their_cause(stack, registry, monkeypatch):
    monkeypatch.setattr(api, "MAX_REPLY_BYTES", 5000)
    for body, expected, cause in [
        (None, 400, "not JSON"),
        ("[" * 100_000, 400, "nested"),
        ([], 400, "must be an object"),
        ({}, 400, '"text"'),
        ({"text": "x", "minConfidence": 1}, 400, "'minConfidence' is none of"),
        ({"text": "x", "min_confidence": "high"}, 400, "number"),
        ('{"text": "x", "min_confidence": NaN}', 400, "between 0 and 1"),
        ({"text": "x", "min_confidence": "\ud83d"}, 400, '"min_confidence" must be a number'),
        ({"text": "x", "alternatives": 21}, 400, "0 to 20"),
        ({"text": "x", "alternatives": 1.5}, 400, '"alternatives" must be a whole number'),
        ({"text": "x", "alternatives": True}, 400, '"alternatives" must be a whole number'),
        ({"text": "x", "near": [91, 0]}, 400, "latitude"),
        ({"text": "x", "near": "Springfield"}, 400, "ambiguous"),
        ({"posts": [], "within": ["US", "Georgia"]}, 400, "geonames:614540"),
        ({"posts": [{"text": "x", "within": "US"}]}, 400, "whole batch"),
        ({"text": "x", "within": 5}, 400, '"within" must be an area'),
        ({"text": "x", "within": ["US"] * 61}, 400, "up to 60"),
        ({"posts": "x"}, 400, "list"),
        ({"posts": [""] * 1001}, 413, "1,000 posts"),
        ({"text": "x" * 1_000_000}, 413, "1,000,000 bytes"),
        ({"posts": ["at VivoCity"] * 100}, 413, "too large"),
    ]:
        status, reply = stack.call("POST", "/link", body)
        assert (status, cause in reply["error"]) == (expected, True), reply
    status, reply = stack.call("POST", "/entities", {"text": "x"})
    assert status == 404 and "jorl kb build" in reply["error"]


def test_before_a_model_is_published(stack):
    assert stack.call("GET", "/model") == (
        503,
        {"error": "no model is published; run `jorl publish`"},
    )
    publish(Registry(stack.bucket("ModelBucket"), "models"), bundle())
    assert stack.call("GET", "/model")[0] == 200


def test_a_body_in_base64(stack, registry):
    event = api_event("POST", "/link", b64encode('{"text": "é"}'.encode()).decode())
    reply = stack.invoke("ApiFunction", event | {"isBase64Encoded": True})
    assert json.loads(reply["body"])["text"] == "é"


@pytest.fixture(scope="module")
def address(kb):
    with serving("--kb", kb) as address:
        yield address


def request(address, body, path="/link", **headers):
    connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
    connection.request("POST", path, body, headers)
    with connection.getresponse() as reply:
        return reply.status, json.load(reply)


def test_serve_answers_as_the_library_but_not_to_other_sites(address, linker):
    body = '{"text": "snow in Oslo"}'
    assert request(address, body)[1].items() >= linker.link("snow in Oslo").to_dict().items()
    assert request(address, " " * 3_000_000)[0] == 413
    assert request(address, body, Origin="http://example.org")[0] == 403
    assert request(address, body, Host="example.org")[0] == 403


def test_serve_takes_a_bom_a_null_and_half_an_emoji(address):
    body = '\ufeff{"text": "Oslo \\ud83d", "alternatives": 1.0, "min_confidence": null}'
    status, reply = request(address, body.encode())
    assert (status, len(reply["mentions"][0]["alternatives"])) == (200, 1)


@pytest.mark.parametrize(
    ("path", "headers", "status", "cause"),
    [
        ("/link", {"Content-Length": "1000001", "Expect": "100-continue"}, 413, "1,000,000 bytes"),
        ("/explain", {"Content-Length": "999999999"}, 413, "1,000,000 bytes"),
        ("/report", {"Content-Length": "1000000001"}, 413, "1,000,000,000 bytes"),
        ("/report", {"Content-Length": "999999999", "Origin": "null"}, 403, "own pages"),
        ("/link", {"Transfer-Encoding": "chunked"}, 411, "Content-Length"),
        ("/", {}, 404, "/link"),
        ("/model", {}, 405, "GET"),
        ("/explain", {}, 400, "not JSON"),
    ],
)
def test_serve_refuses_in_json_without_waiting_for_a_body(address, path, headers, status, cause):
    given, reply = request(address, None, path, **headers)
    assert given == status and cause in reply["error"]


def test_serve_takes_a_larger_body_for_a_report(address):
    def report(padding):
        body = f'{{"text": "snow in Oslo"{padding}}}\n' * 3
        with urlopen(f"{address}/report", body.encode()) as reply:
            return reply.read()

    assert report(" " * 400_000) == report("")


def test_serve_names_a_port_in_use(address):
    done = jorl("serve", "--port", port := address.rpartition(":")[2])
    assert f"Cannot listen on port {port}" in done.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serve_stops_quietly(stop):
    command = [sys.executable, "-m", "jorl", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, cwd=ROOT) as server:
        server.stderr.readline()
        server.send_signal(stop)
        assert (server.stderr.read(), server.wait()) == (b"", 128 + stop)


def test_schemathesis_finds_no_5xx_and_no_undocumented_reply(address, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        ROOT / "docs/openapi.yaml",
        "--url",
        address,
    ]
    options = ["--checks", checks, "--seed", "1", "--max-examples", "40"]
    done = subprocess.run(command + options, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0 and "Tested: 3" in done.stdout, done.stdout + done.stderr


def test_locate_and_max_radius(stack, registry):
    linker, posts = Linker.load(stack.bucket("ModelBucket").address()), ["at VivoCity", "so", 5]
    results = stack.call("POST", "/link", {"posts": posts, "locate": True})[1]["results"]
    assert results == [x.to_dict() for x in linker.link_many(posts, locate=True)]
    assert list(results[0]["location"]) == ["lat", "lon", "radius_km", "start", "end", "method"]
    _, result = stack.call("POST", "/link", {"text": posts[0], "locate": True, "max_radius": 0.01})
    assert (result["mentions"], result["location"]) == ([], None)
    for name, value in [("locate", 1), *(("max_radius", x) for x in (0, "5", True, float("nan")))]:
        status, reply = stack.call("POST", "/link", {"text": "a", name: value})
        assert status == 400 and name in reply["error"]
    assert stack.call("POST", "/link", {"posts": [{"text": "a", "max_radius": 5}]})[0] == 400
