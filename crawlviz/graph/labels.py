"""Short labels for long URLs."""

import os.path
import re
from collections import Counter
from collections.abc import Sequence

_ORIGIN = re.compile(r"\w+://[^/?#]*")


def short_labels(names: Sequence[str]) -> list[str]:
    """The names without the site that most of them share. Names that would then look alike stay whole.

    >>> short_labels(["https://a.example", "https://a.example/x/1", "https://b.example/y"])
    ['/', '/x/1', 'b.example/y']
    """
    origins = [match[0] if (match := _ORIGIN.match(name)) else "" for name in names]
    home, pages = Counter(origins).most_common(1)[0] if names else ("", 0)
    if 2 * pages < len(names):
        home = ""
    labels = [
        (name[len(origin) :] or "/") if origin == home else name.partition("://")[2] if origin else name
        for name, origin in zip(names, origins, strict=True)
    ]
    # Of the folders that all share, the last stays: /page/7 says more than /7.
    folders = os.path.commonprefix(labels).split("/")[:-2]  # noqa: RUF071
    if folders[:1] == [""]:  # Other names may hold a slash without being paths.
        labels = [label[len("/".join(folders)) :] for label in labels]
    uses = Counter(labels)
    return [label if label and uses[label] == 1 else name for label, name in zip(labels, names, strict=True)]
