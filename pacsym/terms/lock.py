"""What threads share."""

import os
from threading import RLock

TURN = RLock()  # Arb's precision and z3's context belong to the whole process, so threads take turns at them
INTERNING = RLock()  # for the table that makes equal terms one object

if hasattr(os, "register_at_fork"):  # a child must not inherit a lock from a thread that it does not have
    for lock in (INTERNING, TURN):  # they are taken in the reverse order
        os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
