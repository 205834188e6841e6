"""Start Streamlit's server."""

from streamlit.web import cli


def serve(words: list[str]) -> None:
    """Do what `streamlit` followed by these words would do, with this Python's Streamlit."""
    cli.main(words, prog_name="streamlit", standalone_mode=False)
