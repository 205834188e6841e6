import sys

from crawlviz.cli import main

sys.exit(main())
