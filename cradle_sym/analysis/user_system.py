"""What analysis and figures ask of a compiled System, so that they need no algebra."""

from typing import Any, Protocol, runtime_checkable

from cradle_sym.run import Array


@runtime_checkable
class UserSystem(Protocol):
    """Where a method takes several times, `q` has a row for each."""

    @property
    def _links(self) -> tuple[tuple[str, str], ...]: ...

    def _points(self, t: Array, q: Array) -> dict[str, Array]: ...

    def _gaps(self, t: Array, q: Array) -> Array: ...

    def _inertias(self, t: float, q: Array) -> Array: ...

    def _stable_rest(self, t: float, near: Array) -> Array | None: ...

    def _both_models(self, q0: Any, v0: Any, at: Any) -> Any: ...
