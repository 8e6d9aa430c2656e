"""The time-stepping engine, for many loose bodies. It knows no model.

`driver` runs a `task.Assembly`. Four units are compiled and cached apart, and share a `workspace`:
`broad/` finds the pairs that may touch, `narrow/` their points of contact, `solver/` the impulses,
and `stepping/` does the rest.
"""
