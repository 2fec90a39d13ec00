"""Keeps what formulas were read as, since to read every step again would be most of a run that the cache answers."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from hashlib import sha256
from typing import Any

from pacsym.checking.cache import Cache
from pacsym.checking.serving import Answer, Job
from pacsym.notes.meaning import Meaning, Said, Setting, read
from pacsym.readers.latex.nodes import Node, Unreadable
from pacsym.readers.latex.tokens import Token


class Readings:
    """Stands in for `read`, which depends on all of its arguments but the places of their tokens."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._digests: dict[int, tuple[Any, str]] = {}  # by identity: equal nodes may differ in their spacing

    def __call__(self, claim: Said, facts: Sequence[Said], setting: Setting) -> list[Meaning]:
        if (key := self._cache.key(Job(read, self._placeless((claim, facts, setting)), 0))) is None:
            return read(claim, facts, setting)
        if (answer := self._cache.get(key)) is None:
            try:
                answer = Answer(read(claim, facts, setting))
            except Unreadable as problem:
                answer = Answer(None, str(problem))
            self._cache.put(key, answer)
        if answer.value is None:
            raise Unreadable(answer.failure)
        return answer.value

    def _placeless(self, value: Any) -> Any:
        if value is None or type(value) is str or value == ():
            return value
        if isinstance(value, Token):
            return value.text
        if isinstance(value, tuple) and value and isinstance(value[0], Node):
            if id(value) not in self._digests:
                self._digests[id(value)] = value, sha256(ascii(list(map(self._placeless, value))).encode()).hexdigest()
            return self._digests[id(value)][1]
        if isinstance(value, tuple | list):
            return tuple(map(self._placeless, value))
        if not is_dataclass(value):
            return value
        return type(value).__name__, *[self._placeless(getattr(value, field.name)) for field in fields(value)]
