"""What a stored model makes of the varied posts: its answers, and the slots of its features.

The script that makes the format-1 fixture runs this file with the released code.
"""

import hashlib
import json
from collections import defaultdict
from pathlib import Path

from jorl._kernel.core import Segment, Template

FIXTURES = Path(__file__).parent / "fixtures"
VARIED_POSTS = FIXTURES / "varied-posts.jsonl"
LANGUAGE_POSTS = FIXTURES / "language-posts.txt"
GOLDEN_SLOTS = FIXTURES / "golden-slots.jsonl"

NIL = -1
LONGER_POSTS = (
    "A storm hit Athens, Ohio. The mayor of Athens spoke in Columbus.",
    "Fire in Ipswich, Manitoba. Crews from Winnipeg reached Ipswich at noon.",
    "Sheriff John Harding was in Dayton. Harding flew to Rome, and left Rome for Toledo.",
)


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def varied_posts():
    return read_lines(VARIED_POSTS)


def posts_for(model):
    """Models that search twice or know other languages also get the posts that those need."""
    rules = getattr(model, "features", {}).get("rules", {})
    texts = [*LONGER_POSTS] if rules.get("search", 1) > 1 else []
    if getattr(model, "lexicons", None):
        texts += LANGUAGE_POSTS.read_text(encoding="utf-8").splitlines()
    return varied_posts() + [{"text": x} for x in texts]


def answer(linker, post):
    """Each mention's span, id and confidence, and those of its best alternative."""
    return [
        [x.start, x.end, x.link and x.link.id, x.confidence]
        + [[other.link.id, other.confidence] for other in x.alternatives]
        for x in linker.link(post["text"], near=post.get("near"), alternatives=1).mentions
    ]


def structures(spans):
    """Each span alone with each label, then the matched ones together. No weight has a say."""
    spans = sorted(spans, key=lambda span: (span[0], -span[1]))
    for token in sorted({at for left, right, *_ in spans for at in range(left, right + 1)}):
        yield [(token, token, Segment.O, NIL)]
    apart = []
    for left, right, is_matched, rows in spans:
        links = [*rows, NIL]
        yield from ([(left, right, Segment.POI, row)] for row in links)
        if is_matched:
            yield [(left, right, Segment.NPOI, NIL)]
            if not apart or apart[-1][1] < left:
                apart.append((left, right, links))
    for turn in range(max((len(links) for *_, links in apart), default=0)):
        for stride in (0, 1):
            yield [
                (left, right, Segment.POI, links[(turn + at * stride) % len(links)])
                for at, (left, right, links) in enumerate(apart)
            ]


def firings(model, posts):
    """The template and the slot of every feature of those structures."""
    decoder = model.decoder()
    for post in posts:
        text, near = post["text"], [post["near"]] if "near" in post else []
        for structure in structures(decoder.inspect(text, near)[2]):
            for slot, _, template, *_ in decoder.features(text, structure, near):
                yield template, slot


def slots_by_template(model):
    """For each template that fires: how often, its lowest slots, and a digest of all in order."""
    fired = defaultdict(list)
    for template, slot in firings(model, posts_for(model)):
        fired[template].append(slot)
    return {
        Template(template).name: {
            "count": len(slots),
            "lowest": sorted(set(slots))[:3],
            "digest": hashlib.sha256(json.dumps(slots).encode()).hexdigest()[:16],
        }
        for template, slots in fired.items()
    }


def golden_slots():
    """For each template's name, its fixture and what `slots_by_template` gave."""
    lines = read_lines(GOLDEN_SLOTS) if GOLDEN_SLOTS.exists() else []
    return {line.pop("template"): (line.pop("fixture"), line) for line in lines}


def write_slots(fixture, slots):
    """Append the templates that have no entry yet, and return their names."""
    new = sorted(slots.keys() - golden_slots().keys())
    with GOLDEN_SLOTS.open("a") as stream:
        for name in new:
            print(json.dumps({"template": name, "fixture": fixture, **slots[name]}), file=stream)
    return new
