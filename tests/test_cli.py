import json
import socket
import subprocess
import sys

import pytest

from crawlviz.cli import main
from crawlviz.units import parse_count
from tests.support import ROOT, SAMPLES

SHOP = str(SAMPLES / "corner-shop.json")


def test_the_opening_sample_tells_its_story(capsys):
    main(["run", SHOP, "--json"])
    run = json.loads(capsys.readouterr().out)
    lost = {name: figures["pages_lost"] for name, figures in run["methods"].items()}
    assert 20 <= run["pages"] <= 30
    assert (len(run["false_positives"]), len(run["cut_off"])) == (1, 3)
    assert lost["bitmap"] > lost["bloom"] > lost["set"] == 0


def test_the_table_names_what_was_lost(capsys):
    assert main(["run", SHOP]) == 0
    out = capsys.readouterr().out
    assert "False positives (1):\n  https://corner-shop.example/archive\n" in out
    assert "lost if used" in out


def test_flags_override_the_file(capsys):
    main(["run", SHOP, "--method", "set", "--bloom-bits", "1k", "--json"])
    run = json.loads(capsys.readouterr().out)
    assert (run["false_positives"], run["methods"]["bloom"]["bytes"]) == ([], 125)


def test_convert_keeps_pages_and_link_order(tmp_path):
    assert main(["convert", SHOP, str(tmp_path / "a.csv")]) == 0
    assert main(["convert", str(tmp_path / "a.csv"), str(tmp_path / "b.json")]) == 0
    original = json.loads((SAMPLES / "corner-shop.json").read_bytes())
    assert json.loads((tmp_path / "b.json").read_bytes())["pages"] == original["pages"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "missing.csv"], "missing.csv"),
        (["run", SHOP, "--start", "/nowhere"], "/nowhere"),
        (["run", SHOP, "--error-rate", "0"], "error_rate"),
        (["run", SHOP, "--bloom-bits", "1e15"], "bloom_bits"),
        (["run", SHOP, "--bloom-bits", "many"], "'many' is not a count"),
        (["run", SHOP, "--events"], "needs --json"),
        (["run", "graph.json", "--html", "./graph.json"], "would overwrite the graph"),
        (["convert", SHOP, "out.png"], ".png"),
        (["ui", "missing.csv"], "missing.csv"),
        (["--port", "70000"], "70000"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(words, cause):
    done = subprocess.run(
        [sys.executable, "-m", "crawlviz", *words], capture_output=True, text=True, cwd=ROOT
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits and /dev/full")
@pytest.mark.parametrize(
    ("limit", "flags", "cause"),
    [
        ("ulimit -v 1000000", ["--bloom-bits", "4e9", "--bitmap-bits", "4e9"], "not enough memory"),
        ("ulimit -f 1", ["--method", "file"], "could not be written or read: File too large"),
        ("exec >/dev/full", [], "could not be written or read: No space left"),
    ],
)
def test_a_machine_that_runs_out_gets_one_message(limit, flags, cause, tmp_path):
    (tmp_path / "g").write_text("".join(f"/{page:0100} -> /{page + 1:0100}\n" for page in range(200)))
    words = [sys.executable, "-m", "crawlviz", "run", tmp_path / "g", *flags]
    done = subprocess.run(
        ["sh", "-c", f'{limit}; exec "$@"', "sh", *words], capture_output=True, text=True, cwd=ROOT
    )
    (message,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in message


def test_a_method_file_has_a_limit(tmp_path, capsys):
    (tmp_path / "big.py").write_text("#" * 1_000_001)
    assert main(["run", SHOP, "--method-file", str(tmp_path / "big.py")]) == 2
    assert "limit of 1.0 MB" in capsys.readouterr().err


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["ui", "--port", str(taken.getsockname()[1])]) == 2
    assert "Can't listen" in capsys.readouterr().err


def test_names_cannot_send_escape_codes_to_the_terminal(tmp_path, capsys):
    (tmp_path / "g.json").write_text('{"format": "crawlviz", "version": 1, "pages": {"\\u001b[2J": []}}')
    main(["run", str(tmp_path / "g.json")])
    assert "\x1b" not in capsys.readouterr().out


@pytest.mark.parametrize("text", ["100000000", "1e8", "100M", "0.1B", "100,000,000", "100_000k"])
def test_counts(text):
    assert parse_count(text) == 10**8


def test_run_imports_nothing_of_the_dashboard():
    script = (
        f"import sys; from crawlviz.cli import main; main(['run', {SHOP!r}]);"
        "sys.exit(sorted({'streamlit', 'pyvis', 'pandas'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
