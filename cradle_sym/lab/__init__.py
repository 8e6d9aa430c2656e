"""The lab: one page in a browser, computed by the real engines.

The page holds the text of a scenario, and sends it with every request. `server.py` and `guard.py`
take the request, `lanes.py` hands it to a process that can be stopped, and `jobs.py` answers it.
"""
