"""What the filters keep in Scrapy's job folder."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlviz import BloomFilter, InputError
from crawlviz.live.filters.job import JobFilter
from crawlviz.live.filters.sqlite import SqliteFilter
from tests.support import FIXTURES

VERSION_1 = (FIXTURES / "stored" / "scrapy-job-v1.bloom").read_bytes()
JOURNAL = (FIXTURES / "stored" / "scrapy-job-v1.journal").read_bytes()
DATABASE = (FIXTURES / "stored" / "scrapy-job-v1.sql").read_text()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "crawlviz.bloom"


def test_a_job_file_of_version_1_opens(path):
    path.write_bytes(VERSION_1)
    with closing(JobFilter(128, 3, path)) as job:
        assert job.stored == 2
        assert [job.check(url) for url in ("/a", "/b", "/c")] == [True, True, False]


def test_a_journal_of_version_1_is_added_to_the_bits_without_its_torn_line(path):
    path.write_bytes(VERSION_1)
    path.with_suffix(".journal").write_bytes(JOURNAL + b"/a\n0c")  # The bits hold "/a" already.
    with closing(JobFilter(128, 3, path)) as job:
        assert (job.stored, job.was_killed) == (4, True)
        assert [job.check(key) for key in ("/a", "0a", "0b", "0c")] == [True, True, True, False]
    assert list(path.parent.iterdir()) == [path]


def test_the_journal_stays_small_and_the_folder_is_whole_at_any_moment(tmp_path_factory, path):
    keys = [f"{i:0400}" for i in range(6000)]
    with closing(JobFilter(10**6, 7, path)) as job:
        assert not any(map(job.check, keys))
        copy = shutil.copytree(path.parent, tmp_path_factory.mktemp("killed") / "job")
    assert (copy / "crawlviz.journal").stat().st_size < 1.1e6
    with closing(JobFilter(10**6, 7, copy / path.name)) as resumed:
        assert resumed.stored == 6000
        assert all(map(resumed.check, keys))


@pytest.mark.parametrize(
    ("suffix", "data", "cause"),
    [
        (".bloom", VERSION_1.replace(b'"version": 1', b'"version": 2'), "has version 2"),
        (".bloom", VERSION_1.replace(b'"hashes": 3', b'"hashes": 4'), "hashes=4, not 3"),
        (".bloom", VERSION_1[:-1], "is damaged"),
        (".bloom", VERSION_1[:-1] + b"\xff", "is damaged"),
        (".bloom", VERSION_1 + b"\0", "is damaged"),
        (".bloom", b"", "not a crawlviz Bloom filter"),
        (".bloom", b"7\n", "not a crawlviz Bloom filter"),
        (".journal", JOURNAL.replace(b'"version": 1', b'"version": 2'), "has version 2"),
        (".journal", b"mine", "not a crawlviz journal"),
    ],
)
def test_another_or_a_damaged_job_file_is_refused_and_left_alone(path, suffix, data, cause):
    path.with_suffix(suffix).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        JobFilter(128, 3, path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [data]


def database(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
    return path


def test_a_database_of_version_1_opens_for_one_process(path):
    with closing(SqliteFilter(database(path, DATABASE))) as seen:
        assert (seen.stored, seen.was_killed) == (2, False)
        assert [seen.check(key) for key in ("0a", "0b", "0c", "0c")] == [True, True, False, True]
        with pytest.raises(InputError, match="locked"):
            SqliteFilter(path)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (f"{DATABASE} PRAGMA user_version = 2", "has version 2"),
        ("CREATE TABLE mine (a)", "not a crawlviz filter"),
        (None, "not a database"),
    ],
)
def test_another_database_is_refused_and_left_alone(path, script, cause):
    database(path, script) if script else path.write_bytes(JOURNAL)
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        SqliteFilter(path)
    assert path.read_bytes() == before


@given(st.lists(st.text(), max_size=30), st.integers(1, 500), st.integers(1, 32))
def test_a_job_answers_and_sets_bits_as_the_plain_filter_does(keys, bits, hashes):
    job, plain = JobFilter(bits, hashes, None), BloomFilter(bits, hashes)
    assert list(map(job.check, keys)) == list(map(plain.check, keys))
    assert job._bloom.array == plain.array
