"""Mounts the derivations/ that is in use under this name. See `project`."""

from cradle_sym.project import mounted

__path__ = mounted("derivations")
