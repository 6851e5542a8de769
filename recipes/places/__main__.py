from dataclasses import replace
from pathlib import Path

import typer

from jorl._core.replacing import write_whole
from jorl._gazetteer.compiler import compile_gazetteer
from jorl._io.progress import note
from jorl._places.model import DEFAULT_BUNDLE, Model
from recipes.languages.build import with_languages
from recipes.places.build import build_model
from recipes.places.speeding import sped_up
from recipes.world import world_profiles


def main(
    data: Path,
    natural_earth: Path,
    subwords: Path,
    output: Path = DEFAULT_BUNDLE,
    seed: int = 0,
    vectors: Path | None = None,
    silver: Path | None = None,
    keep_english: bool = False,
) -> None:
    """Train the default weights from a data folder, Natural Earth and a subword vocabulary.

    English also takes a spaCy pipeline's word vectors, and the labels of `recipes.places.teacher`.
    With --keep-english, the shipped English weights stay and only the other languages are built.
    Any other output than the shipped file is a whole model, with its gazetteer, for `--model`.
    """
    if not (keep_english or (vectors and silver)):
        raise typer.BadParameter("English needs --vectors and --silver.")
    note("Joining the world gazetteer's sources")
    profiles = world_profiles(natural_earth)
    if vectors and silver and not keep_english:
        model = build_model(data, profiles, vectors, silver, seed)
    else:
        model = replace(Model.load(compile_gazetteer(profiles)), lexicons=None)
    model = sped_up(with_languages(model, data, profiles, subwords, seed), data)
    write_whole(output, model.pack(with_gazetteer=output.resolve() != DEFAULT_BUNDLE.resolve()))
    note(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB)")


typer.run(main)
