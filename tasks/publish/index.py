"""Keep the public store's index.html true to its latest.json files."""

from schemas.errors import FormatError
from schemas.manifest import Manifest
from tasks.evaluate.catalogue import headline
from tasks.publish.history import latest_manifest
from tasks.publish.store import Store
from tasks.report.templating import render

INDEX = "index.html"
HISTORY = 14  # releases shown for each dataset


def write_index(out: Store) -> None:
    """If another run wrote the index meanwhile, look again, since it may have published too."""
    while True:
        _, tag = out.read_tagged(INDEX) or (None, None)
        histories = {name: found for name in out.folders("") if (found := _history(out, name))}
        if out.write_if(
            INDEX, render("index.html", histories=histories, headline=headline).encode(), tag
        ):
            return


def _history(out: Store, dataset: str) -> list[Manifest]:
    """Newest first, from the latest release back."""
    try:
        if not (found := latest_manifest(out, dataset)):
            return []
        history = [found[0]]
        for release in [name for name in out.folders(dataset) if name < found[0].release][
            :-HISTORY:-1
        ]:
            key = f"{dataset}/{release}/manifest.json"
            if stored := out.read_tagged(key):
                history.append(Manifest.from_bytes(stored[0], key))
    except FormatError:
        return []  # someone else's folder
    return history
