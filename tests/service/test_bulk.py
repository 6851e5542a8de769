import gzip
import json
from itertools import count

import boto3
import pytest
from backports import zstd
from botocore.exceptions import ReadTimeoutError
from botocore.response import StreamingBody

from infra import local_stack
from infra.demo_data import json_lines
from infra.events import drop_event
from jorl._core.s3 import calls
from jorl._core.s3.bucket import Bucket
from jorl._core.s3.registry import Registry
from jorl._places.rules.rule import Rule
from jorl._service import bulk
from tests.io.readers.exports import SUBMISSION, chat, message
from tests.service.conftest import bundle, publish
from tests.support import town_model, workbook, zipped

IDS = list(map(str, range(40)))
POSTS = json_lines({"id": x, "text": "at VivoCity"} for x in IDS)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(bulk, "PART_BYTES", 3000)


def results_of(stack, key):
    """The newest version's manifest, posts and rejected lines."""
    results = stack.bucket("ResultBucket")
    path = results.read_json(f"results/{key}/latest.json")["manifest"]
    manifest, folder = results.read_json(path), results.under(path.rpartition("/")[0])
    parts = manifest["result_parts"], manifest["rejected_parts"]
    assert {x.key for x in folder.listing()} == {"manifest.json", *parts[0], *parts[1]}
    return manifest, *(
        [json.loads(x) for name in xs for x in folder.read(name).splitlines()] for xs in parts
    )


def assert_each_post_once(stack, key="posts"):
    manifest, posts, _ = results_of(stack, key)
    assert [x["id"] for x in posts] == IDS and (manifest["posts"], manifest["mentions"]) == (40, 40)
    assert len({x["mentions"][0]["confidence"] for x in posts}) == 1
    return manifest


@pytest.mark.parametrize(
    "pack",
    [
        zstd.compress,
        lambda posts: zipped({"a/posts": posts.decode().encode("utf-16")}),
        lambda posts: workbook(
            **{
                "Posts": [
                    ["id", "text"],
                    *([x["id"], x["text"]] for x in map(json.loads, posts.splitlines())),
                ]
            }
        ),
    ],
    ids=["zstd", "zip", "xlsx"],
)
def test_a_drop_may_be_packed(stack, registry, pack):
    stack.bucket("DropBucket").write("posts", pack(POSTS))
    assert stack.deliver() == [] and assert_each_post_once(stack)["warnings"] == []


def json_of(document, above=""):
    return (above + json.dumps(document)).encode()


def reddit(ids):
    return json_lines(SUBMISSION | {"id": x, "title": "at VivoCity", "selftext": ""} for x in ids)


def x_part(number, ids):
    tweets = [{"tweet": {"id_str": x, "full_text": "at VivoCity"}} for x in ids]
    return json_of(tweets, f"window.YTD.tweets.part{number} = ")


def toot(id_, to="https://www.w3.org/ns/activitystreams#Public"):
    note = {"id": id_, "type": "Note", "content": "<p>at VivoCity</p>", "to": [to]}
    return {"type": "Create", "actor": "ann", "to": [to], "object": note}


TOOTS = [x for id_ in IDS for x in (toot(id_), toot("direct", "https://example.org/users/a"))]
EXPORTS = {
    "RS_2024-01.zst": zstd.compress(reddit(IDS)),
    "months.zip": zipped({"a.ndjson": reddit(IDS[:25]), "b.ndjson": reddit(IDS[25:])}),
    "result.json": json_of(chat(*(message("at VivoCity", id=int(x)) for x in IDS))),
    "twitter.zip": zipped(
        {"data/tweets.js": x_part(0, IDS[:25]), "data/tweets-part1.js": x_part(1, IDS[25:])}
    ),
    "outbox.json": json_of({"type": "OrderedCollection", "orderedItems": TOOTS}),
}


@pytest.mark.parametrize("key", EXPORTS)
def test_an_export_is_continued_from_its_middle(stack, registry, monkeypatch, key):
    monkeypatch.setattr(local_stack.Context, "get_remaining_time_in_millis", lambda _: 0)
    stack.bucket("DropBucket").write(key, EXPORTS[key])
    assert stack.deliver() == []
    manifest, posts, rejected = results_of(stack, key)
    assert len(manifest["result_parts"]) > 2 and (manifest["mentions"], rejected) == (40, [])
    assert [x["id"].rpartition("/")[2] for x in posts] == IDS


def test_the_manifest_says_what_was_not_used(stack, registry):
    table = "text,lat,lon\n" + "Пожар в Москве,55,\n" * 40 + "a,1,2,3\n"
    content, drops = (
        zipped({"a.csv": table.encode("cp1251"), "b.png": bytes(9)}),
        stack.bucket("DropBucket"),
    )
    boto3.client("s3").put_object(
        Bucket=drops.name, Key="a.zip", Body=content, Metadata={"encoding": "cp1251"}
    )
    assert stack.deliver() == []
    manifest, posts, (rejected,) = results_of(stack, "a.zip")
    photo, position = manifest["warnings"]
    assert "a.zip/b.png is an image" in photo and "40 (the longitude is missing)" in position
    assert (posts[0]["text"], rejected["file"]) == ("Пожар в Москве", "a.zip/a.csv")


def test_zstandard_has_a_limit_of_its_own(stack, registry, monkeypatch):
    monkeypatch.setattr("jorl._service.bulk.MAX_ZSTD_BYTES", 100)
    stack.bucket("DropBucket").write("posts", zstd.compress(POSTS))
    assert stack.deliver() == [] and "over 100 bytes" in results_of(stack, "posts")[0]["error"]


def test_results_rejected_lines_and_a_manifest(stack, registry):
    stack.bucket("DropBucket").write("posts", gzip.compress(POSTS + b'{oops\n{"limit": {}}\n'))
    stack.bucket("DropBucket").write("folder/", b"")
    assert stack.deliver() == []
    manifest = assert_each_post_once(stack)
    assert (manifest["status"], manifest["rejected"], manifest["not_posts"]) == ("done", 1, 1)
    assert (
        manifest["model_version"] == registry.current().version
        and len(manifest["result_parts"]) > 2
    )
    assert [x["line"] for x in results_of(stack, "posts")[2]] == [41]
    assert not [x for x in stack.bucket("ResultBucket").listing() if "folder" in x.key]


def test_a_long_file_is_continued_with_the_model_that_began_it(stack, registry, monkeypatch):
    monkeypatch.setattr(local_stack.Context, "get_remaining_time_in_millis", lambda _: 0)
    first, drops = registry.current().version, stack.bucket("DropBucket")
    drops.write("posts", POSTS)
    stack.invoke("BulkFunction", drop_event(drops, "posts"))
    assert stack.bucket("ResultBucket").read_json("results/posts/latest.json") is None
    publish(registry, bundle(1))
    stack.forget_containers()
    assert stack.deliver() == []  # S3's own event and the continuation now take turns
    assert assert_each_post_once(stack)["model_version"] == first


@pytest.mark.parametrize("lands", [True, False])
def test_a_crash_at_any_write_loses_and_doubles_nothing(stack, registry, monkeypatch, lands):
    call = Bucket._call
    for crash_at in count():
        stack.bucket("DropBucket").write(key := f"posts-{crash_at}", POSTS)

        def crashing(self, operation, *arguments, writes=count(), crash_at=crash_at, **named):  # noqa: B008
            if operation != "put_object" or next(writes) != crash_at:
                return call(self, operation, *arguments, **named)
            if lands:
                call(self, operation, *arguments, **named)
            raise MemoryError

        with monkeypatch.context() as patched:
            patched.setattr(Bucket, "_call", crashing)
            raised = stack.deliver()
        assert_each_post_once(stack, key)
        if not raised:
            break
    assert crash_at > 6


@pytest.mark.parametrize(("breaks", "failed_tries"), [(1, 0), (calls.TRIES, 1)])
def test_a_lost_connection_is_resumed_and_not_taken_for_the_files_end(
    stack, registry, monkeypatch, pauses, breaks, failed_tries
):
    read, failures = StreamingBody.read, [ReadTimeoutError(endpoint_url="s3")] * breaks

    def failing(self, amt=None):
        left = int(self._content_length) - self.tell()
        if left == len(POSTS) - 500 and failures:
            raise failures.pop()
        return read(self, min(amt, 500) if left == len(POSTS) else amt)

    monkeypatch.setattr(StreamingBody, "read", failing)
    stack.bucket("DropBucket").write("posts", POSTS)
    assert len(stack.deliver()) == failed_tries and not failures
    assert assert_each_post_once(stack)["status"] == "done"


def test_repeated_late_and_reversed_events_of_an_overwritten_file(stack, registry):
    drops, results, events = stack.bucket("DropBucket"), stack.bucket("ResultBucket"), []
    for content in (b"the earlier file", POSTS):
        drops.write("posts", content)
        events.append(drop_event(drops, "posts"))
    for event in reversed(events):
        stack.invoke("BulkFunction", event)
    before = list(results.listing())
    publish(registry, bundle(1))
    stack.forget_containers()
    assert stack.deliver() == []
    assert [(x.key, x.etag) for x in results.listing()] == [(x.key, x.etag) for x in before]
    assert_each_post_once(stack)
    assert sorted(results.read_json(x.key)["posts"] for x in before if "manifest" in x.key) == [
        1,
        40,
    ]


def test_a_file_deleted_before_its_turn_still_gets_its_newest_results(stack, registry):
    drops = stack.bucket("DropBucket")
    for key, content in (("posts", b"earlier"), ("posts", POSTS), ("posts2", b"another")):
        drops.write(key, content)
    boto3.client("s3").delete_object(Bucket=drops.name, Key="posts")
    assert stack.deliver() == []
    assert_each_post_once(stack)


def test_odd_keys_each_get_a_folder_of_their_own(stack, registry):
    keys = ["a b+c%20.txt", "a/../é?#", "a/%2E./é?#", "/x//y", "results/r", "ü" * 510, "ü" * 511]
    for key in keys:
        stack.bucket("DropBucket").write(key, key[-20:].encode())
    assert stack.deliver() == []
    results = stack.bucket("ResultBucket")
    written = [x.key for x in results.listing()]
    assert all(len(x.encode()) <= 1024 and not {"", ".", ".."} & set(x.split("/")) for x in written)
    manifests = [
        results.read_json(results.read_json(x)["manifest"]) for x in written if "latest" in x
    ]
    assert sorted((x["source"]["key"], x["posts"]) for x in manifests) == [
        (x, 1) for x in sorted(keys)
    ]


@pytest.mark.parametrize(
    ("key", "content", "cause"),
    [
        ("a.csv", b"key,words\n1,hi", "--text-field"),
        ("a.gz", gzip.compress(POSTS)[:-9], "cut off"),
        ("entities/a.txt", b"hi", "jorl kb build"),
        ("a.jsonl", b'{"words": "hi"}', "No post could be read"),
        ("a.parquet", b"PAR1", "not Parquet"),
        ("large", POSTS * 2, "split it"),
        ("large.gz", gzip.compress(POSTS * 2), "split it"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_linked_gets_a_failed_manifest(
    stack, registry, monkeypatch, key, content, cause
):
    monkeypatch.setattr(bulk, "MAX_DROP_BYTES", len(POSTS))
    stack.bucket("DropBucket").write(key, content)
    assert stack.deliver() == []
    manifest = results_of(stack, key)[0]
    assert manifest["status"] == "failed" and cause in manifest["error"]


def test_a_file_of_too_many_records_fails(stack, registry, monkeypatch):
    monkeypatch.setattr(bulk, "MAX_DROP_RECORDS", len(IDS))
    for key, content in (("posts", POSTS), ("more", POSTS + b'{"text": "one more"}\n')):
        stack.bucket("DropBucket").write(key, content)
    assert stack.deliver() == []
    assert assert_each_post_once(stack)["status"] == "done"
    assert "over 40 records" in results_of(stack, "more")[0]["error"]


def test_metadata_names_the_text_column(stack, registry):
    name, metadata = stack.template.name("DropBucket"), {"text-field": "words"}
    boto3.client("s3").put_object(
        Bucket=name, Key="a.csv", Body=b"n,words\n1,hi", Metadata=metadata
    )
    assert stack.deliver() == [] and results_of(stack, "a.csv")[1][0]["text"] == "hi"


def test_metadata_names_columns_beyond_ascii(stack, registry):
    boto3.client("s3").put_object(
        Bucket=stack.template.name("DropBucket"),
        Key="a.csv",
        Body="编号,Beiträge,text\n7,hi,other".encode(),
        Metadata={"text-field": "Beitr%C3%A4ge", "id-field": "=?UTF-8?B?57yW5Y+3?="},
    )
    assert stack.deliver() == []
    assert [(x["id"], x["text"]) for x in results_of(stack, "a.csv")[1]] == [("7", "hi")]


def test_metadata_limits_the_area(stack, registry):
    for key, within in [("boxes", "0,0,1,1; 19.9,10.11,19.95,10.13"), ("unclear", "Georgia")]:
        boto3.client("s3").put_object(
            Bucket=stack.template.name("DropBucket"),
            Key=key,
            Body=b"lunch at KFC",
            Metadata={"within": within},
        )
    assert stack.deliver() == []
    assert results_of(stack, "boxes")[1][0]["mentions"][0]["link"]["id"] == "kfc-lot"
    assert "ambiguous" in results_of(stack, "unclear")[0]["error"]


def test_a_published_models_rules_hold_in_bulk_and_in_the_api(stack, registry):
    rules = [Rule("the usual spot", "kfc-lot"), Rule("VivoCity", None)]
    publish(registry, town_model().with_rules(rules).pack())
    text = "at VivoCity, then the usual spot"
    put(stack, "posts", text.encode())
    (result,) = results_of(stack, "posts")[1]
    assert [(x["text"], x["link"]["id"]) for x in result["mentions"]] == [
        ("the usual spot", "kfc-lot")
    ]
    assert stack.call("POST", "/link", {"text": text})[1]["mentions"] == result["mentions"]


def test_metadata_names_the_language(stack, registry):
    for code in ("en", "klingon"):
        boto3.client("s3").put_object(
            Bucket=stack.template.name("DropBucket"),
            Key=code,
            Body=b"lunch at KFC",
            Metadata={"language": code},
        )
    assert stack.deliver() == []
    assert results_of(stack, "en")[0]["mentions"] == 1
    assert results_of(stack, "klingon")[0]["error"].startswith("language:")


def test_a_drop_that_keeps_failing_is_set_aside_and_can_be_redriven(stack):
    stack.bucket("DropBucket").write("posts", POSTS)
    assert len(stack.deliver()) == 5  # no model is published
    sqs = boto3.client("sqs")
    (dead,) = sqs.receive_message(QueueUrl=stack.template.ref("DeadLetterQueue"))["Messages"]
    publish(Registry(stack.bucket("ModelBucket"), "models"), bundle())
    sqs.send_message(QueueUrl=stack.template.ref("DropQueue"), MessageBody=dead["Body"])
    assert stack.deliver() == []
    assert_each_post_once(stack)


def put(stack, key, content, **metadata):
    name = stack.bucket("DropBucket").name
    boto3.client("s3").put_object(Bucket=name, Key=key, Body=content, Metadata=metadata)
    assert stack.deliver() == []


@pytest.mark.parametrize("locate", ["true", "false"])
def test_reposts_and_locations_are_counted_across_continuations(
    stack, registry, monkeypatch, locate
):
    monkeypatch.setattr(local_stack.Context, "get_remaining_time_in_millis", lambda _: 0)
    texts = ["RT @a: at VivoCity", "at VivoCity", "so what"] * 40
    put(stack, "posts", json_lines({"text": x} for x in texts), locate=locate, no_retweets="1")
    manifest, posts, _ = results_of(stack, "posts")
    assert [x["id"] for x in posts] == [str(x) for x in range(1, 121) if x % 3 != 1]
    assert (manifest["reposts"], manifest["not_posts"], manifest["warnings"]) == (40, 0, [])
    assert manifest.get("located") == (40 if locate == "true" else None)
    assert len(manifest["result_parts"]) > 2


@pytest.mark.parametrize("name", ["locate", "no-retweets", "max-radius"])
def test_an_unclear_option_fails_the_drop(stack, registry, name):
    put(stack, "posts", POSTS, **{name: "perhaps"})
    manifest, posts, _ = results_of(stack, "posts")
    assert (manifest["status"], posts) == ("failed", []) and "perhaps" in manifest["error"]
