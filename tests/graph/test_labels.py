import pytest

from crawlviz.graph.labels import short_labels


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ([], []),
        (["AC/DC/live"], ["AC/DC/live"]),
        (["home", "house"], ["home", "house"]),
        (["https://a.example/x/page/1", "https://a.example/x/page/2"], ["/page/1", "/page/2"]),
        (
            ["http://a.example", "http://b.example", "http://c.example"],
            ["a.example", "b.example", "c.example"],
        ),
        (["http://a.b", "http://a.b/", "http://a.b/x"], ["http://a.b", "http://a.b/", "/x"]),
    ],
)
def test_labels_drop_what_is_shared_and_stay_distinct(names, labels):
    assert short_labels(names) == labels
