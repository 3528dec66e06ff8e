"""`python -m permsearch`."""

import sys

from permsearch.cli import main

if __name__ == "__main__":
    sys.exit(main())
