"""A temporary SQLite database, which joins and sorts a wiki's records in bounded memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from jorl._entities.entity_types import article_type
from jorl._entities.wikipedia.facts import Anchor, Page, PageLink, Redirect, is_answer
from jorl._entities.wikipedia.titles import may_be_elsewhere

_MOST_HOPS = 5  # which also ends a loop of redirects
_TITLES_A_PAGE_IN_A_PART = 10  # a whole wiki names a few absent pages for each that it has

_SCHEMA = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -100000;
CREATE TABLE page (title TEXT PRIMARY KEY, abstract TEXT, is_answer INTEGER, lat REAL, lon REAL);
CREATE TABLE redirect (alias TEXT, target TEXT);
CREATE TABLE anchor (text TEXT, target TEXT, uses INTEGER);
CREATE TABLE link (source TEXT, target TEXT);
CREATE TABLE alias (key INTEGER, entity INTEGER, form INTEGER, uses INTEGER);
"""
_INSERTS: dict[type, str] = {
    Page: "INSERT OR IGNORE INTO page VALUES (?, ?, ?, ?, ?)",
    Redirect: "INSERT INTO redirect VALUES (?, ?)",
    Anchor: "INSERT INTO anchor VALUES (?, ?, ?)",
    PageLink: "INSERT INTO link VALUES (?, ?)",
}
# Tables made by following links hold a redirect as a page, with its target's abstract.
_MERGE_COPIES = """
CREATE TABLE copy AS SELECT title, first_value(title) OVER same AS original
    FROM page LEFT JOIN (SELECT target, sum(uses) AS uses FROM anchor GROUP BY 1) ON target = title
    WHERE is_answer AND length(abstract) >= 200
    WINDOW same AS (PARTITION BY substr(abstract, 1, 200) ORDER BY uses DESC, title);
INSERT INTO redirect SELECT title, original FROM copy WHERE title != original;
DELETE FROM page WHERE title IN (SELECT title FROM copy WHERE title != original);
"""
# Tables have their redirects in lower case, so a title is tried as it is and then lowered.
_GATHER = """
CREATE INDEX redirect_by_alias ON redirect (alias);
DELETE FROM page WHERE is_answer AND EXISTS (
    SELECT 1 FROM redirect JOIN page AS other ON other.title = redirect.target
    WHERE alias = lowered(page.title) AND other.title != page.title
    AND page.abstract IN ('', other.abstract)
);
CREATE TABLE title (title TEXT PRIMARY KEY, next TEXT, entity INTEGER) WITHOUT ROWID;
INSERT INTO title (title)
    SELECT target FROM redirect UNION SELECT target FROM anchor
    UNION SELECT source FROM link UNION SELECT target FROM link UNION SELECT title FROM page;
UPDATE title SET next = coalesce(
    (SELECT target FROM redirect WHERE alias = title.title),
    (SELECT target FROM redirect WHERE alias = lowered(title.title) AND target != title.title)
) WHERE title NOT IN (SELECT title FROM page);
"""
_FORGET_OTHER_WIKIS = """
DELETE FROM title WHERE next IS NULL AND title GLOB '*:*' AND may_be_elsewhere(title)
    AND title NOT IN (SELECT title FROM page);
"""
_ADD_ABSENT = """
INSERT OR IGNORE INTO page (title, abstract, is_answer)
    SELECT title, '', is_answer(title) FROM title WHERE next IS NULL;
"""
_NUMBER = """
CREATE TABLE entity (id INTEGER PRIMARY KEY, title TEXT UNIQUE, abstract TEXT, type TEXT);
INSERT INTO entity
    SELECT row_number() OVER (ORDER BY title) - 1, title, abstract, article_type(title, abstract)
    FROM page WHERE is_answer;
UPDATE title SET entity = (SELECT id FROM entity WHERE entity.title = title.title);
"""
_HOP = """
UPDATE title SET entity = (SELECT entity FROM title AS t WHERE t.title = title.next)
WHERE next IS NOT NULL AND entity IS NULL;
"""
_JOIN_LINKS = """
CREATE TABLE edge (source INTEGER, target INTEGER, PRIMARY KEY (target, source)) WITHOUT ROWID;
INSERT INTO edge SELECT DISTINCT a.entity, b.entity
    FROM link JOIN title AS a ON a.title = source JOIN title AS b ON b.title = target
    WHERE a.entity != b.entity ORDER BY b.entity, a.entity;
CREATE INDEX edge_by_source ON edge (source, target);
"""


class Scratch:
    def __init__(self, folder: Path) -> None:
        self.database = sqlite3.connect(folder / "facts.sqlite")
        self.database.create_function("lowered", 1, str.lower, deterministic=True)
        self.database.create_function("is_answer", 1, is_answer, deterministic=True)
        self.database.create_function("article_type", 2, article_type, deterministic=True)
        self.database.create_function("may_be_elsewhere", 1, may_be_elsewhere, deterministic=True)
        self.database.executescript(_SCHEMA)

    def close(self) -> None:
        self.database.close()

    def add(self, facts: Iterable[Page | Redirect | Anchor | PageLink]) -> None:
        for kind, same in groupby(facts, type):
            self.database.executemany(_INSERTS[kind], same)

    def merge_copies(self) -> None:
        self.database.executescript(_MERGE_COPIES)

    def resolve(self, has_wiki_links: bool) -> bool:
        """Number the entities and follow redirects to them. Say whether the source is a small
        part of its wiki: only there is an absent page an answer, and not a red link."""
        self.database.executescript(_GATHER + _FORGET_OTHER_WIKIS * has_wiki_links)
        is_part = self.count("title WHERE next IS NULL") > _TITLES_A_PAGE_IN_A_PART * self.count(
            "page"
        )
        self.database.executescript(
            _ADD_ABSENT * is_part + _NUMBER + _HOP * _MOST_HOPS + _JOIN_LINKS
        )
        return is_part

    def count(self, table: str) -> int:
        return int(self.database.execute(f"SELECT count(*) FROM {table}").fetchone()[0])

    def rows(self, query: str, *values: object) -> Iterator[Any]:
        return self.database.execute(query, values)
