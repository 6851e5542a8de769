from typing import Annotated

import typer

from jorl._cli import options
from jorl._io.writers.explanation import SHOWN_FEATURES, explanation
from jorl._places.loading import load_model


def explain(
    text: Annotated[str, typer.Argument(help="One post.")],
    model: options.Model = None,
    gazetteer: options.Gazetteers = None,
    rules: options.Rules = None,
    near: options.Near = None,
    language: options.Language = None,
    features: Annotated[
        int, typer.Option(min=0, help="How many to show for each choice.")
    ] = SHOWN_FEATURES,
) -> None:
    """Show a post's candidates and the features that decided between them."""
    loaded = load_model(model, gazetteer or (), rules=rules)
    print(explanation(loaded, text, near, features, language), flush=True)
