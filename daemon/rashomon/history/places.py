"""Where on the disk a call can write, as patterns for `reach.covers`."""

import os
from collections.abc import Iterable

from rashomon.evidence.paths import nested, within
from rashomon.history.authorship import Writer
from rashomon.history.reach import Reach
from rashomon_store.versions import native, portable


def real(path: str) -> str:
    try:
        return portable(os.path.realpath(path))
    except ValueError:  # no file can have this name
        return "/"


def written(reach: Reach, cwd: str, root: str) -> tuple[str, ...] | None:
    """None for anywhere. Not every client says in which folder a command runs, so a relative name fits any."""
    if reach.writes is None:
        return None
    places = []
    for word in map(os.path.expanduser, reach.writes):
        folder, name = os.path.split(path := os.path.normpath(os.path.join(cwd, word)))
        places += [real(path), os.path.join(real(folder), portable(name))]
        if not os.path.isabs(word):
            if not (tail := "/".join(part for part in portable(word).split("/") if part not in ("", ".", ".."))):
                return None
            places += [f"{root}/{tail}", f"{root}/*/{tail}"]
    return tuple(places)


def checkouts_reached(places: Iterable[str], checkouts: Iterable[str]) -> set[str]:
    """The innermost checkout around each of these paths or patterns."""
    inner_first = sorted(checkouts, key=len, reverse=True)
    spelled = (real(os.path.expanduser(place)) for place in set(places) if place.startswith(("/", "~")))
    return {next((root for root in inner_first if within(place, root)), "") for place in spelled} - {""}


def beside(writer: Writer, own_root: str, root: str) -> list[str]:
    """Where a call that works in `own_root` can write in the project at `root`."""
    if writer.edits is not None:
        return [path for path in map(real, writer.edits) if within(path, root)]
    if writer.only_reads:
        return []
    places = [own_root] if writer.places is None else list(writer.places)
    is_inner_checkout = root != own_root and within(root, own_root) and os.path.lexists(native(f"{root}/.git"))
    if nested(root, own_root) and not is_inner_checkout:
        return places
    # Another checkout is reached only by naming it.
    named = (os.path.expanduser(place) for place in (*writer.reach.named, *writer.reach.folders))
    inside = [place for place in (*places, *named) if within(place, root)]
    return [root] if inside and writer.places is None else inside
