import sys
from pathlib import Path
from typing import Annotated

import typer

from jorl._cli import options
from jorl._cli.inputs import STANDARD_INPUT, Inputs
from jorl._cli.outputs import check_output, check_writable
from jorl._cli.problems import Problems
from jorl._core.errors import JorlError
from jorl._core.tables.columns import NamedFields
from jorl._io.progress import note
from jorl._io.run import Run
from jorl._places.loading import load_model


def adapt(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the model.")
    ],
    files: options.Files = None,
    model: options.Model = None,
    gazetteer: options.Gazetteers = None,
    rules: options.Rules = None,
    near: options.Near = None,
    language: options.Language = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    no_retweets: options.NoRetweets = False,
    jobs: options.Jobs = 1,
) -> None:
    """Learn the regions, senses and words of your posts, with no labels, and save the model."""
    # These bring in numpy, which `jorl link` does without.
    from jorl._cli.adapting import Adapting
    from jorl._places.adaptation.summary import summarise

    if not files and sys.stdin.isatty():
        raise JorlError("Give the files of posts to learn from.")
    if output == Path("-"):
        raise JorlError("Give -o a file: standard output is for what was learned.")
    named = NamedFields(text_field, id_field)
    inputs = Inputs(files or [STANDARD_INPUT], named, encoding, no_retweets)
    check_output(output, [*inputs.names, *(gazetteer or ()), rules])
    check_writable(output)
    loaded = load_model(model, gazetteer or (), encoding, rules)
    adapting = Adapting.checked(loaded, near, language, jobs)
    problems = Problems()
    run = Run(problems.report)
    adapted = adapting.adapted(run.sift(inputs.posts()), inputs)
    for line in run.remarks():
        note(f"{line}.")
    if adapted is None:
        raise JorlError("There is no post with a text to learn from.")
    adapted.save(output)
    print(*summarise(adapted).lines(), sep="\n", flush=True)
    problems.exit_if_any()
