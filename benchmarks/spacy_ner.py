"""Run by spaCy's own Python: prints the CPU seconds that its NER takes on a file of posts."""

import json
import sys
import time
from pathlib import Path

import spacy

nlp = spacy.load("en_core_web_sm", enable=["ner"])
with Path(sys.argv[1]).open(encoding="utf-8") as lines:
    texts = [json.loads(line)["text"] for line in lines]
started = time.process_time()
for _ in nlp.pipe(texts):
    pass
print(time.process_time() - started)
