from jorl._cli import options
from jorl._cli.streaming import Request, link_and_write
from jorl._io.readers.columns import NamedFields
from jorl._io.run import LinkPost
from jorl._io.writers.formats import Style
from jorl._places.linker import Linker, bound_link


def link(
    files: options.Files = None,
    text: options.Text = None,
    model: options.Model = None,
    gazetteer: options.Gazetteers = None,
    near: options.Near = None,
    within: options.Within = None,
    language: options.Language = None,
    min_confidence: options.MinConfidence = 0.0,
    alternatives: options.Alternatives = 0,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    author_context: options.AuthorContext = False,
    format_: options.OutputFormat = None,
    output: options.Output = None,
    tiles: options.Tiles = False,
    jobs: options.Jobs = 1,
) -> None:
    """Find the places in posts, and link them to coordinates."""

    def load() -> LinkPost:
        linker = Linker.load(model, gazetteers=gazetteer or ())
        return bound_link(
            linker,
            near=near,
            within=within,
            language=language,
            min_confidence=min_confidence,
            alternatives=alternatives,
        )

    named = NamedFields(text_field, id_field)
    request = Request(files or [], text, named, author_context, format_, output, jobs)
    link_and_write(request, Style(has_tiles=tiles), load, [*(gazetteer or ()), model])
