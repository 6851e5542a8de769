"""Labels raw tweets with a BERT tagger: `python -m recipes.places.teacher DATA OUTPUT`.

The shipped model proposes mentions and the tagger judges them. It needs torch and transformers.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import torch
import typer
from transformers import AutoModelForTokenClassification, AutoTokenizer

from jorl import Linker
from jorl._core.replacing import write_whole
from jorl._io.progress import note
from recipes.corpora import texts_of
from recipes.places.silver import Piece, silver_labels

TAGGER = "dslim/bert-base-NER"
_MARKUP = re.compile(r"^RT @\w+: | ?https?://\S+")
_OPENING = 40  # characters: tweets that share them are copies
_BATCH = 32


def tagged(texts: list[str]) -> Iterator[list[Piece]]:
    tokenizer = AutoTokenizer.from_pretrained(TAGGER)
    model = AutoModelForTokenClassification.from_pretrained(TAGGER, dtype=torch.bfloat16).eval()
    tags = [model.config.id2label[at] for at in range(model.config.num_labels)]
    for at in range(0, len(texts), _BATCH):
        batch = tokenizer(
            texts[at : at + _BATCH], padding=True, return_offsets_mapping=True, return_tensors="pt"
        )
        offsets = batch.pop("offset_mapping").tolist()
        with torch.inference_mode():
            probabilities = model(**batch).logits.float().softmax(-1).tolist()
        for spans, rows in zip(offsets, probabilities, strict=True):
            yield [
                Piece(start, end, dict(zip(tags, row, strict=True)))
                for (start, end), row in zip(spans, rows, strict=True)
                if start < end
            ]


def main(data: Path, output: Path) -> None:
    tweets = (_MARKUP.sub("", text) for text in texts_of(data, "wnut17"))
    distinct, linker = {text[:_OPENING]: text for text in tweets}.values(), Linker.load()
    proposed = {x: found for x in distinct if (found := linker.link(x).mentions)}
    texts = sorted(proposed, key=len)  # so that batches need little padding
    note(f"Tagging {len(texts):,} tweets")
    lines = []
    for text, pieces in zip(texts, tagged(texts), strict=True):
        labels = silver_labels(text, [(x.start, x.end) for x in proposed[text]], pieces)
        mentions = [{"start": x.start, "end": x.end, "ignore": x.ignore} for x in labels]
        lines.append(json.dumps({"text": text, "mentions": mentions}) + "\n")
    write_whole(output, "".join(lines).encode())


if __name__ == "__main__":
    typer.run(main)
