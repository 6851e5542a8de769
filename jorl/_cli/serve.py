from typing import Annotated

import typer

from jorl._cli import options
from jorl._core.bundle import bundle_version
from jorl._core.errors import JorlError
from jorl._core.opening import reason
from jorl._core.s3.addresses import KNOWLEDGE, fetched
from jorl._io.progress import note
from jorl._places.linker import Linker
from jorl._places.loading import load_model


def serve(
    model: options.Model = None,
    gazetteer: options.Gazetteers = None,
    rules: options.Rules = None,
    kb: options.KnowledgeBase = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
) -> None:
    """Serve the API, and a page to try it on, to this computer alone."""
    # These are slow to import, and `jorl link` does without them.
    from jorl._service.api import Api
    from jorl._service.server import HOST, Server
    from jorl._service.site import Site
    from jorl._service.versions import Loaded, entity_linker

    loaded, entities = load_model(model, gazetteer or (), rules=rules), None
    places = Loaded(bundle_version(loaded.pack()), Linker(loaded))
    if kb:
        source = fetched(kb, KNOWLEDGE)
        linker = entity_linker(source, kb)
        entities = Loaded(bundle_version(source), linker)
    files = {"rules": rules, "model": model, "gazetteer": gazetteer}
    site = Site(Api(lambda: places, lambda: entities), loaded, places.linker, files)
    try:
        server = Server(site, port)
    except OSError as error:
        raise JorlError(f"Cannot listen on port {port}: {reason(error)}; try --port.") from None
    note(f"Serving on http://{HOST}:{server.port}/ until Ctrl-C")
    server.run()
