"""Reading and writing while S3 breaks, stalls and throttles, and seeking in an object."""

import gzip
import http.client
import io
import random
import ssl
import zipfile

import boto3
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from botocore.httpchecksum import Crc32Checksum

from jorl import StoreError
from jorl._core.opening import reading
from jorl._core.s3 import calls
from jorl._core.s3.bucket import Bucket
from jorl._core.s3.metadata import decoded

BUCKET = Bucket("bucket")
DATA = random.Random(1).randbytes(3_000_000)
READS = {
    "read": lambda: BUCKET.read("key"),
    "tagged": lambda: BUCKET.read_tagged("key")[0],
    "stream": lambda: BUCKET.open("key").stream.read(),
}


@pytest.fixture
def stored(s3):
    s3.versions["key"].append(DATA)
    return s3


@pytest.mark.parametrize("read", READS)
@pytest.mark.parametrize(
    "faults",
    [
        [("reset", 1_000_000)],
        [("close", 0), ("close", len(DATA) - 1)],
        [("close", 100_000)] * 25,
        [("close", 5), "SlowDown", ("reset", 0)],
        ["SlowDown"] * 7,
    ],
    ids=range(5),
)
def test_a_read_outlasts_faults(stored, read, faults):
    stored.faults["key"] += faults
    assert READS[read]() == DATA and not stored.faults["key"]


def test_only_the_rest_is_asked_for(stored):
    stored.faults["key"] += [("close", 70_000), ("close", 5)]
    assert BUCKET.read("key") == DATA
    assert stored.ranges["key"] == [None, "bytes=70000-", "bytes=70005-"]


def test_a_stalled_read_is_resumed(stored, monkeypatch):
    assert calls.client("s3").meta.config.read_timeout <= 10  # so that a retry fits in an API call
    calls.client.cache_clear()
    monkeypatch.setattr(calls, "TIMEOUT_SECONDS", 0.3)
    stored.faults["key"].append(("stall", 100_000))
    assert BUCKET.read("key") == DATA


@pytest.mark.parametrize("read", READS)
def test_a_bad_tls_record_is_resumed(stored, monkeypatch, read):
    real, errors = http.client.HTTPResponse.read, [ssl.SSLError("bad record mac")]

    def failing(self, *size):
        if errors:
            raise errors.pop()
        return real(self, *size)

    monkeypatch.setattr(http.client.HTTPResponse, "read", failing)
    assert READS[read]() == DATA and not errors


def test_a_break_does_not_shorten_the_peek_that_tells_a_files_format(s3):
    s3.versions["key"].append(packed := gzip.compress(b"posts"))
    s3.faults["key"].append(("close", 1))
    assert BUCKET.open("key").stream.peek() == packed


def test_two_versions_are_never_spliced(stored):
    stored.faults["key"] += [("close", 100_000)] * 2
    pinned, newest = BUCKET.open("key", "0").stream, BUCKET.open("key").stream
    stored.versions["key"].append(DATA[::-1])
    assert pinned.read() == DATA
    with pytest.raises(StoreError, match="was replaced while"):
        newest.read()


@pytest.mark.parametrize(
    "faults",
    [
        [("close", 0)] * 50,
        [("reset", 0)] * 50,
        ["SlowDown"] * 50,
        ["broken error"] * 50,
        [("close", 5), "AccessDenied"],
        [("close", 5), "no range"],
    ],
    ids=range(6),
)
def test_a_lasting_fault_is_the_stores_and_not_the_files(stored, faults):
    stored.faults["key"] += faults
    with pytest.raises(StoreError, match="s3://bucket/key"), reading("key"):
        READS["stream"]()
    assert len(stored.ranges["key"]) <= 10


def test_a_wrong_checksum_is_not_taken_for_a_break(stack, monkeypatch):
    drops = stack.bucket("DropBucket")
    boto3.client("s3").put_object(
        Bucket=drops.name, Key="key", Body=DATA, ChecksumAlgorithm="CRC32"
    )
    stream = drops.open("key").stream
    assert stream.seek(-5, io.SEEK_END) and stream.read() == DATA[-5:]
    monkeypatch.setattr(Crc32Checksum, "digest", lambda _: b"else")
    monkeypatch.setattr("botocore.httpchecksum._CHECKSUM_CLS", {"crc32": Crc32Checksum})
    with pytest.raises(StoreError, match="checksum"):
        drops.read("key")


@pytest.mark.parametrize(
    "use", [lambda: list(BUCKET.listing()), lambda: BUCKET.newest_version("key"), READS["read"]]
)
@pytest.mark.parametrize(
    ("name", "value"), [("AWS_PROFILE", "no-such-profile"), ("AWS_ENDPOINT_URL", "no-scheme")]
)
def test_a_bad_setting_is_named(s3, monkeypatch, use, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(StoreError, match=value):
        use()


def test_the_users_own_number_of_tries_holds(stored, monkeypatch):
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "2")
    stored.faults["key"] += ["SlowDown"] * 2
    with pytest.raises(StoreError, match="SlowDown"):
        BUCKET.read("key")


def test_a_conflict_is_tried_again_after_a_pause(s3, pauses):
    s3.faults["key"] += ["ConditionalRequestConflict"] * 4
    assert BUCKET.write_if("key", b"mine", None) and s3.versions["key"] == [b"mine"]
    assert len(set(pauses)) == 4 and all(pauses)
    s3.faults["key"] += ["ConditionalRequestConflict"] * 50
    with pytest.raises(StoreError, match="Others keep writing"):
        BUCKET.write_if("key", b"again", None)


def test_seeking_is_as_in_a_file(stored):
    stream, file, chance = BUCKET.open("key").stream, io.BytesIO(DATA), random.Random(2)
    moves = [(0, io.SEEK_END), (9, io.SEEK_END), (-9, io.SEEK_END), (-70_000, io.SEEK_CUR)]
    for move in moves + [(chance.randrange(len(DATA)),) for _ in range(30)]:
        size = chance.choice([1, 100, 200_000])
        assert len({(x.seek(*move), x.read(size), x.tell()) for x in (stream, file)}) == 1
    with pytest.raises(OSError, match="Invalid"):  # by which zipfile knows a file too short
        stream.seek(-len(DATA) - 1, io.SEEK_END)


def test_reading_on_takes_one_request(stored):
    stream = BUCKET.open("key").stream
    assert stream.seek(0, io.SEEK_END) == len(DATA)
    for start in range(0, len(DATA), 300_000):
        stream.seek(start)
        assert stream.read(100_000) == DATA[start : start + 100_000]
    assert stored.ranges["key"] == [None]


def zipped():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("posts", DATA)
    return file.getvalue()


def as_parquet():
    pq.write_table(pa.table({"text": [DATA]}), file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("pack", "unpack"),
    [
        (zipped, lambda stream: zipfile.ZipFile(stream).read("posts")),
        (as_parquet, lambda stream: pq.ParquetFile(stream).read()["text"][0].as_py()),
    ],
)
def test_libraries_seek_in_an_object_and_pass_its_errors_on(s3, pack, unpack):
    s3.versions["key"].append(pack())
    s3.faults["key"] += [None, ("close", 5), None, ("reset", 200_000)]
    assert unpack(BUCKET.open("key").stream) == DATA and len(s3.ranges["key"]) <= 6
    s3.faults["key"] = [None, "AccessDenied"]
    with pytest.raises(StoreError, match="AccessDenied"), reading("key"):
        unpack(BUCKET.open("key").stream)


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ("S%C3%A3o%20Paulo; M%C3%A9xico", "São Paulo; México"),
        ("=?UTF-8?Q?S=C3=A3o_Paulo?=", "São Paulo"),
        ("=?UTF-8?B?Y2Fm?= =?UTF-8?B?w6k=?=", "café"),
        ("=?UTF-8?B?w4PChE3Dg8KEWsODwpXDg8KRIFMz?=", "ÄMÄZÕÑ S3"),  # from S3's guide
        *((x, x) for x in ("", "100%", "a%20b", "5%dead", "a+b  c", "é", "正文")),
        *((x, x) for x in ("=?nope?Q?a?=", "=?UTF-8?B?/w==?=", "=?UTF-8?B?A?=", "=?é?Q?a?=")),
    ],
)
def test_metadata_is_read_as_meant(sent, meant):
    assert decoded({"Text_Field": sent}) == {"text-field": meant}
