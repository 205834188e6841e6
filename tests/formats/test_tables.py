import pytest

from crawlviz.errors import InputError
from crawlviz.formats import AmbiguousColumns, ReadOptions, limits, read_bytes

CHAIN = {"a": ["b"], "b": ["c"], "c": []}


def pages(text, **options):
    return read_bytes(text.encode(), ReadOptions(**options)).graph.pages


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("top", ["", "From,To\n", "My links\n\nSite:,shop\nSource URL,target_url\n"])
def test_separators_line_ends_and_headers(separator, line_end, top):
    assert pages(f"{top}a,b\n\nb,c".replace(",", separator).replace("\n", line_end)) == CHAIN


@pytest.mark.parametrize(
    "text",
    [
        "```csv\nfrom,to\na,b\nb,c\n```\n",
        "sep=:\na:b\nb:c",
        "Target,Source\nb,a\nc,b",
        "Target,Source,Destination\n_blank,a,b\n,b,c",
        "目標,來源\nb,a\nc,b",
        "url,referrer\nb,a\nc,b",
        "url,link\na,b\nb,c",
        "#,to,from\n1,b,a\n2,c,b",
        "one,other,weight\na,b,1\nb,c,2",
        "a,b,0.5\nb,c,2",
        ",a,b\n,b,c",
        "My links\na,b\nb,c",
        "# it's a \"comment\na,b\n#x,y\nb,c",
        '"a" , "b" \nb,c',
        "from,to\na,b\nfrom,to\nb,c",
        "from,to\na,b\nb,c\nExported on Monday",
        "Type,Source,Target\nimage,a,b\nnav,b,c",
        "Referring page URL,Target URL,Anchor,Type\na,b,x,image\nb,c,x,text",
        "Link type,Source URL,Target URL,Anchor\nHref link,a,b,\nCSS,a,x,\nHref link,b,c,",
        "Title,Source,Target\nShop: tea,a,b\nShop: cups,b,c\nShop: pots,c,",
        "Path,From,To\nHome -> Shop,a,b\nHome -> Blog,b,c",
        "OriginPage,LinkToPage,LinkToPageTitle\na,b,B\nb,c,C",
        "target_domain,source_domain\nb,a\nc,b",
        "目標網頁,來源網頁\nb,a\nc,b",
        ",u,v\n0,a,b\n1,b,c",
        '"","V1","V2"\n"1","a","b"\n"2","b","c"',
    ],
)
def test_tables_as_people_have_them(text):
    assert pages(text) == CHAIN


def test_unfamiliar_header_above_urls():
    assert pages("here,there\n/a,/b") == {"/a": ["/b"], "/b": []}


def test_a_column_of_backlinks_is_the_source():
    assert pages("page,backlink\n/b,/a") == {"/a": ["/b"], "/b": []}


@pytest.mark.parametrize("text", [",0,1\n0,0,1\n1,0,2", "0,1,5\n0,2,5", "0\t1\t5\t1200\n0\t2\t5\t1300"])
def test_numbered_pages_beside_other_numbers(text):
    assert pages(text) == {"0": ["1", "2"], "1": [], "2": []}


def test_colons_in_the_first_column():
    assert pages("Shop: tea\tShop: cups") == {"Shop: tea": ["Shop: cups"], "Shop: cups": []}


@pytest.mark.parametrize("cell", ['"http://x/b,http://x/c"', "http://x/b@@http://x/c", "\"['/b', '/c']\""])
def test_several_links_in_a_cell_are_not_one_page(cell):
    with pytest.raises(InputError, match="several links in a cell"):
        pages(f"from,to\nhttp://x/a,{cell}")


def test_hash_is_a_comment_only_at_the_start_of_a_row():
    assert pages('a#1,#b\n"#b","c\n#d"') == {"a#1": ["#b"], "#b": ["c\n#d"], "c\n#d": []}


def test_quotes_that_are_part_of_a_name():
    assert pages('"Real" deals\tb\nb\t5" disk') == {'"Real" deals': ["b"], "b": ['5" disk'], '5" disk': []}


def test_an_undirected_edge_is_two_links():
    text = "Source,Target,Type\na,b,Undirected\nb,c,Directed"
    assert pages(text) == {"a": ["b"], "b": ["a", "c"], "c": []}


def test_ambiguous_columns_are_asked_for():
    text = "x,y,z\n/a,/b,/c"
    with pytest.raises(AmbiguousColumns) as refusal:
        pages(text)
    assert refusal.value.columns == ("x", "y", "z")
    assert pages(text, source_column="Z", target_column="1") == {"/c": ["/a"], "/a": []}


@pytest.mark.parametrize(
    "text",
    [
        "source,target,target\na,b,c",
        "url,title\n/a,Home\n/b,News",
        "1,2,3\n2,3,1",
        "a,b,c\nb,a",
        "Id,Label\n0,Home\n1,News",
        "1,2,nav,follow\n1,3,body,follow",
    ],
)
def test_columns_are_never_guessed(text):
    with pytest.raises(AmbiguousColumns):
        pages(text)


@pytest.mark.parametrize("options", [{"swap": True}, {"source_column": "to"}, {"target_column": "1"}])
def test_turning_links_round(options):
    assert pages("from,to\nc,b\nb,a", **options) == CHAIN


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("from,to\na,b", {"source_column": "3"}, "no column '3'. The columns are 'from', 'to'"),
        ("from,to\na,b", {"source_column": "to", "target_column": "2"}, "two different columns"),
        ('from,to\n"a\nb",c\nd,e,f', {}, "Line 4 has 3 cells"),
        ('from,to\na,b\n"b,c\nc,d', {}, "Line 3 has a quotation mark"),
        ("0,1,1\n0,0,1\n0,0,0", {}, "adjacency matrix"),
        ("a\nb", {}, "Line 1 has one column"),
        ("<?xml version='1.0'?>\n<a b='1,2'/>", {}, "markup or code"),
    ],
)
def test_refusals_name_the_cause(text, options, cause):
    with pytest.raises(InputError, match=cause):
        pages(text, **options)


def test_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINKS", 2)
    assert pages("a,b\nb,c") == CHAIN
    with pytest.raises(InputError, match="limit of 2 links"):
        pages("a,b\nb,c\nc,a")
    with pytest.raises(InputError, match="Line 2 is longer than the limit"):
        pages("a,b\n" + "," * 1_000_001)
    with pytest.raises(InputError, match="limit of 10,000,000 lines"):
        pages("\n" * 10_000_001)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2)
    with pytest.raises(InputError, match="larger than the limit"):
        pages("a,b")
