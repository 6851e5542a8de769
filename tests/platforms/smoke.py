"""Tries an installed jorl as a user would, with nothing but its own dependencies.

The command runs with a legacy console encoding, in a folder whose name is not ASCII, and fails if
it leaves a file's encoding to the locale.
"""

import csv
import json
import multiprocessing
import os
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

from jorl import Linker

POSTS = {
    "Flooding in Paris, Texas 🔥": ["Paris", "Texas"],
    "Сильный снег в Москве": ["Москве"],
    "昨日は東京に行きました": ["東京"],
    "Nothing happened that day. " * 1000 + "#PrayForHouston": ["Houston"],
}
CAFE = "Café Zürichberg"
COMMAND = [sys.executable, "-X", "warn_default_encoding", "-m", "jorl"]
ENVIRONMENT = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}


def jorl(*arguments, stdin=b""):
    done = subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, env=ENVIRONMENT)
    assert done.returncode == 0 and b"EncodingWarning" not in done.stderr, done.stderr
    return done.stdout


def write_lines(name, records):
    lines = (json.dumps(record, ensure_ascii=False) + "\r\n" for record in records)
    Path(name).write_bytes("".join(lines).encode())


def check_the_library():
    linker = Linker.load()
    results = list(linker.link_many([*POSTS]))
    assert [[x.text for x in result.mentions] for result in results] == list(POSTS.values())
    assert results[0].mentions[0].link.admin1 == "Texas"
    assert linker.geocode("houston tx").mentions[0].link.name == "Houston"
    # It needs the data files of locating: the weights, a language's words and the coasts.
    assert linker.link("quake off the coast of Oregon", locate=True).location.method == "offset"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(linker.link, POSTS)) == results


def check_the_command():
    write_lines("posts.jsonl", ({"text": text} for text in POSTS))
    printed = jorl("link", "posts.jsonl")
    assert [json.loads(line)["text"] for line in printed.splitlines()] == list(POSTS)
    assert jorl("link", "--jobs", "2", stdin=Path("posts.jsonl").read_bytes()) == printed
    assert b"[Paris]" in jorl("link", "posts.jsonl", "--format", "text")
    for ending in ("csv", "geojson", "html"):
        jorl("link", "posts.jsonl", "-o", f"out.{ending}")
    with Path("out.csv").open(encoding="utf-8", newline="") as stream:
        names = [row["mention"] for row in csv.DictReader(stream)]
    assert names == [name for own in POSTS.values() for name in own]


def check_ones_own_files():
    Path("cafes.csv").write_bytes(f"id,name,lat,lon\r\nc1,{CAFE},47.4,8.6\r\n".encode())
    jorl("gazetteer", "build", "cafes.csv", "-o", "cafes.gazetteer")
    label = {"start": 9, "end": 9 + len(CAFE), "link": {"ids": ["c1"]}}
    texts = (f"lunch at {CAFE} on day {day}" for day in range(10))
    write_lines("labeled.jsonl", ({"text": x, "linked": True, "mentions": [label]} for x in texts))
    options = "--gazetteer", "cafes.gazetteer", "--epochs", "1", "--shards", "2"
    jorl("train", "--labeled", "labeled.jsonl", *options, "-o", "cafes.jorl")
    linker = Linker.load("cafes.jorl")
    linker.save("cafes.jorl")  # over the file that it was loaded from
    for own in (linker, Linker.load("cafes.jorl")):
        assert own.link(f"lunch at {CAFE}").mentions[0].link.id == "c1"


def check_entities():
    pages = "title\tabstract\nBarack Obama\tBarack Obama is an American politician.\n"
    Path("wikipedia").mkdir()
    Path("wikipedia/pages.tsv").write_bytes(pages.encode())
    jorl("kb", "build", "wikipedia", "-o", "small.kb")
    result = json.loads(jorl("entities", "--kb", "small.kb", "--text", "I met Barack Obama"))
    assert result["mentions"][0]["link"]["id"] == "Barack Obama"


def check_the_server():
    command = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=ENVIRONMENT) as server:
        try:
            address = re.search(rb"http://[\d.:]+", server.stderr.readline())[0].decode()
            fetch = build_opener(ProxyHandler({})).open
            with fetch(f"{address}/link", '{"text": "снег в Москве"}'.encode()) as reply:
                assert json.load(reply)["mentions"][0]["link"]["country"] == "RU"
            with fetch(address) as reply:
                assert b"leaflet" in reply.read()
        finally:
            server.terminate()


def main():
    checks = (
        *(check_the_library, check_the_command, check_ones_own_files),
        *(check_entities, check_the_server),
    )
    started_in = Path.cwd()
    with TemporaryDirectory(prefix="jorl é 東 ") as folder:
        os.chdir(folder)
        try:
            for check in checks:
                check()
                print(check.__name__, "passed", flush=True)
        finally:
            os.chdir(started_in)  # Windows cannot remove the current folder


if __name__ == "__main__":
    main()
