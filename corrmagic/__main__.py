"""python -m corrmagic."""

import sys

from corrmagic.magics.command import main

sys.exit(main())
