"""Importing this does once what every worker would else do again: see `lanes.process_context`."""

import os
import warnings
from contextlib import suppress

os.environ["MPLBACKEND"] = "agg"
warnings.simplefilter("ignore")  # the command has given those about the project
try:
    with suppress(Exception):  # a worker meets the same fault, and tells the page
        from cradle_sym import kinds
        from cradle_sym.lab.jobs import Desk
        from cradle_sym.lab.request import Request
        from cradle_sym.scenario.form import form_of

        Desk(None).answer("run", Request("[run]\nduration = 0.5"))  # which loads the engine
        for kind in kinds.KINDS:
            form_of(kind)
except KeyboardInterrupt:
    os._exit(0)
