"""`python -m fuseline` is the command `fuseline`."""

import sys

from fuseline._shell.command import main

sys.exit(main())
