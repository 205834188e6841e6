"""The flags that override how a link file is read, for every command that reads one."""

import argparse

from crawlviz.formats import ReadOptions


def add_read_flags(parser: argparse.ArgumentParser) -> None:
    flags = parser.add_argument_group("reading the file")
    flags.add_argument("--encoding", metavar="NAME", help="such as UTF-8, Windows-1252, GBK or Big5")
    flags.add_argument(
        "--source-column", metavar="COLUMN", help="where links start: a name, or a number from 1"
    )
    flags.add_argument(
        "--target-column", metavar="COLUMN", help="where links end: a name, or a number from 1"
    )
    flags.add_argument("--swap", action="store_true", help="turn every link round")


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(arguments.encoding, arguments.source_column, arguments.target_column, arguments.swap)
