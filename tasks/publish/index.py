"""Keep the public store's index.html true to its latest.json files."""

from itertools import islice

from schemas.errors import FormatError
from schemas.manifest import Manifest
from tasks.evaluate.catalogue import headline
from tasks.report.templating import render
from tasks.storage.history import latest_manifest, manifests
from tasks.storage.store import Store

INDEX = "index.html"
HISTORY = 14  # releases shown for each dataset


def write_index(out: Store) -> None:
    """If another run wrote the index meanwhile, look again, since it may have published too."""
    while True:
        _, tag = out.read_tagged(INDEX) or (None, None)
        histories = {name: found for name in out.folders("") if (found := _history(out, name))}
        page = render("index.html", histories=histories, headline=headline)
        if out.write_if(INDEX, page.encode(), tag):
            return


def _history(out: Store, dataset: str) -> list[Manifest]:
    """Newest first, from the latest release back."""
    try:
        if not (found := latest_manifest(out, dataset)):
            return []
        earlier = (
            one
            for one in manifests(out, dataset)
            if one.release < found[0].release and not one.trial
        )
        return [found[0], *islice(earlier, HISTORY - 1)]
    except FormatError:
        return []  # someone else's folder
