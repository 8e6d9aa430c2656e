"""The laws by which contacts act. Compiled code holds these numbers."""

SEQUENTIAL, SIMULTANEOUS, COMPLIANT = range(3)
RIGID_LAWS = {"sequential": SEQUENTIAL, "simultaneous": SIMULTANEOUS}
RIGID_LAW_WORDS = {
    "sequential": ("rigid, one pair at a time", "刚性，逐对碰撞"),
    "simultaneous": ("rigid, all pairs at once", "刚性，同时碰撞"),
}
