"""Arb's precision and z3's context belong to the whole process, so threads take turns at whatever uses them."""

import os
from threading import RLock

TURN = RLock()

if hasattr(os, "register_at_fork"):  # a child must not inherit the turn of a thread that it does not have
    os.register_at_fork(before=TURN.acquire, after_in_parent=TURN.release, after_in_child=TURN.release)
