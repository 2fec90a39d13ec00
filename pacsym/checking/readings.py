"""Keeps what formulas were read as, since to read every step again would be most of a run that the cache answers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any

from pacsym.checking.cache import Cache
from pacsym.checking.encoding import digest, field_names
from pacsym.checking.serving import Answer, Job
from pacsym.notes.meaning import Meaning, Said, Setting, read
from pacsym.notes.meaning.comments import Comments
from pacsym.readers.latex.nodes import Node, Unreadable
from pacsym.readers.latex.tokens import Token


class Readings:
    """Stands in for `read`, which depends on all of its arguments but the places of their tokens."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._digests: dict[int, tuple[Any, str]] = {}  # by identity: equal nodes may differ in their spacing

    def __call__(self, claim: Said, facts: Sequence[Said], setting: Setting) -> list[Meaning]:
        key = None
        with suppress(TypeError, RecursionError):  # it cannot be written down
            key = self._cache.key(Job(read, self._placeless((claim, facts, setting)), 0))
        if key is None:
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
        """Many steps share a formula or the comments in force, so those are digested once."""
        if value is None or type(value) in (str, bool):
            return value
        if isinstance(value, Comments) or (type(value) is tuple and value and isinstance(value[0], Node)):
            if id(value) not in self._digests:
                self._digests[id(value)] = value, digest(self._parts(value))
            return self._digests[id(value)][1]
        return self._parts(value)

    def _parts(self, value: Any) -> Any:
        if isinstance(value, Token):
            return value.text
        if isinstance(value, (tuple, list)):
            return tuple(map(self._placeless, value))
        if isinstance(value, frozenset):
            return tuple(sorted(value))
        kind: Any = type(value)
        if is_dataclass(value):
            return kind.__name__, *[self._placeless(getattr(value, name)) for name in field_names(kind)]
        return value
