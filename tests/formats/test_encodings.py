import gzip

import pytest

from crawlviz.errors import InputError
from crawlviz.formats import ReadOptions, read_bytes


@pytest.mark.parametrize(
    ("source", "target", "codec", "name", "guessed"),
    [
        ("café", "首页", "utf-8", "UTF-8", False),
        ("café", "首页", "utf-8-sig", "UTF-8", False),
        ("café", "首页", "utf-16", "UTF-16", False),
        ("café", "首页", "utf-32", "UTF-32", False),
        ("café", "首页", "utf-16-le", "UTF-16", True),
        ("café", "首页", "utf-16-be", "UTF-16", True),
        ("größe", "Müller", "cp1252", "Windows-1252", True),
        ("informações", "l’école", "cp1252", "Windows-1252", True),
        ("首页", "新闻中心", "gbk", "GBK", True),
        ("/产品", "/about", "gbk", "GBK", True),
        ("首頁", "關於我們", "gbk", "GBK", True),
        ("首頁", "關於我們", "big5", "Big5", True),
        ("產品介紹", "價格€", "cp950", "Big5", True),
        ("新聞", "產品介紹", "big5", "Big5", True),
    ],
)
def test_encoding_is_found_and_reported(source, target, codec, name, guessed):
    reading = read_bytes(f"from,to\n{source},{target}\n".encode(codec))
    assert reading.graph.pages == {source: [target], target: []}
    assert (reading.encoding, reading.encoding_guessed) == (name, guessed)


def test_one_accent_far_into_the_file():
    reading = read_bytes(b"a" * 1000 + b",b\n" + (b"a" * 1000 + b",b\n") * 1100 + b"b,caf\xe9")
    assert reading.graph.pages["b"] == ["café"]


@pytest.mark.parametrize(("name", "codec"), [("新闻中心", "gbk"), ("關於我們", "big5"), ("größe", "cp1252")])
def test_one_word_among_many_urls(name, codec):
    text = "https://example.com/a,https://example.com/b\n" * 1000 + f"/a,/{name}\n"
    assert read_bytes(text.encode(codec)).graph.pages["/a"] == [f"/{name}"]


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("chosen", [None, "utf-16"])
def test_the_shortest_utf_16(codec, chosen):
    assert read_bytes("a,b".encode(codec), ReadOptions(encoding=chosen)).graph.pages == {"a": ["b"], "b": []}


@pytest.mark.parametrize("shift", range(4))
def test_a_sample_that_ends_within_a_character(shift):
    text = f"首页,{'a' * shift}b\n" + f"{'新闻中心' * 50},关于我们\n" * 3000
    assert read_bytes(text.encode("gbk")).encoding == "GBK"


def test_the_user_can_choose():
    reading = read_bytes("дом,сад".encode("cp1251"), ReadOptions(encoding="cp1251"))
    assert reading.graph.pages == {"дом": ["сад"], "сад": []}
    assert not reading.encoding_guessed


@pytest.mark.parametrize(
    ("data", "encoding", "cause"),
    [
        (b"a,b\nb,caf\xe9\n", "utf-8", "Line 2 is not valid utf-8"),
        ("é,è\nà,ù\n".encode() + b"\xff,a", None, "Line 3 is not valid UTF-8"),
        (b"a,b", "klingon", "Unknown encoding 'klingon'"),
        (b"a,b", "zip", "Unknown encoding 'zip'"),
        (gzip.compress(gzip.compress(b"a,b", mtime=0), mtime=0), None, "gzip archive"),
        (b"%PDF-1.7 a,b", "utf-8", "PDF document"),
        (b"\0\0\1,\2\3", None, "binary data"),
    ],
)
def test_refusals(data, encoding, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(data, ReadOptions(encoding=encoding))
