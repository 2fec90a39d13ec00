"""The messages of the Language Server Protocol: diagnostics, hover and code actions."""

from __future__ import annotations

import asyncio
import os
import re
from contextlib import suppress
from typing import BinaryIO

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from pacsym import __version__
from pacsym.checking.jobs import Search
from pacsym.server.buffers import Buffer
from pacsym.server.checker import Checker
from pacsym.server.marks import Edit, Mark, Spot, mark_at

GATHER_SECONDS = 0.05  # marks that arrive within this time are sent together
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "information": types.DiagnosticSeverity.Information,
}
_SUFFIXES = {"latex": ".tex", "tex": ".tex", "plaintex": ".tex", "markdown": ".md", "pac": ".pac", "pacsym": ".pac"}


class Session:
    """Whole texts are asked for, as pygls applies a partial change to the wrong line after a form feed."""

    def __init__(self, search: Search, jobs: int) -> None:
        self.server = server = LanguageServer("pacsym", __version__, types.TextDocumentSyncKind.Full)
        self.checker = Checker(search, jobs, self._changed)
        self._unsent: set[Buffer] = set()
        self._asked_to_end = False
        quick_fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
        # pygls sets attributes on its handlers, which a method does not allow.
        server.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda params: self._opened(params))
        server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: self._edited(params))
        server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._closed(params))
        server.feature(types.TEXT_DOCUMENT_HOVER)(lambda params: self._hover(params))
        server.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(lambda params: self._fixes(params))
        server.feature(types.SHUTDOWN)(lambda params: self._shutdown())

    def serve(self, reading: BinaryIO, writing: BinaryIO) -> int:
        """The protocol's exit code: 0 if the editor asked for a shutdown first."""
        self.checker.start()
        try:
            self.server.start_io(reading, writing)
        finally:
            self.checker.stop()
        return 0 if self._asked_to_end else 1

    def _shutdown(self) -> None:
        self._asked_to_end = True

    def _opened(self, params: types.DidOpenTextDocumentParams) -> None:
        self._loop, document = asyncio.get_running_loop(), params.text_document
        path = to_fs_path(document.uri)
        if not path or not os.path.splitext(path)[1]:  # it was never saved
            path = os.path.abspath(f"untitled-{self.checker.edits}{_SUFFIXES.get(document.language_id, '')}")
        self.checker.edit(document.uri, path, document.text, document.version)

    def _edited(self, params: types.DidChangeTextDocumentParams) -> None:
        document = params.text_document
        if (buffer := self.checker.buffers.get(document.uri)) and params.content_changes:
            self.checker.edit(document.uri, buffer.path, params.content_changes[-1].text, document.version)

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self.checker.close(params.text_document.uri)
        self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))

    def _changed(self, buffer: Buffer) -> None:
        """Called on the checker's thread, with its lock held."""
        if buffer not in self._unsent:
            self._unsent.add(buffer)
            with suppress(RuntimeError):  # the loop has ended
                self._loop.call_soon_threadsafe(self._loop.call_later, GATHER_SECONDS, self._publish, buffer)

    def _publish(self, buffer: Buffer) -> None:
        with self.checker.lock:
            self._unsent.discard(buffer)
            marks = sorted((mark for mark in buffer.marks if mark.level), key=lambda mark: mark.at)
        if self.checker.buffers.get(buffer.uri) is buffer and not self._asked_to_end:
            diagnostics = [self._diagnostic(buffer, mark) for mark in marks]
            params = types.PublishDiagnosticsParams(buffer.uri, diagnostics, buffer.version)
            self.server.text_document_publish_diagnostics(params)

    def _diagnostic(self, buffer: Buffer, mark: Mark) -> types.Diagnostic:
        related = []
        for fact in mark.given:
            uri = buffer.uri if fact.file == buffer.path else from_fs_path(os.path.abspath(fact.file or ""))
            start = types.Position((fact.line or 1) - 1, 0)
            location = types.Location(uri or buffer.uri, types.Range(start, start))
            related.append(types.DiagnosticRelatedInformation(location, f"given {fact.statement}"))
        return types.Diagnostic(
            self._range(buffer, mark),
            mark.message,
            _SEVERITIES[mark.level or "information"],
            code=mark.kind,
            source="pacsym",
            related_information=related or None,
        )

    def _range(self, buffer: Buffer, stretch: Mark | Edit) -> types.Range:
        def position(spot: Spot) -> types.Position:
            line = min(spot.line, len(buffer.lines) - 1)
            before = buffer.lines[line][: spot.column]
            return types.Position(line, self.server.workspace.position_codec.client_num_units(before))

        return types.Range(position(stretch.start), position(stretch.end))

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        if (buffer := self.checker.buffers.get(params.text_document.uri)) is None:
            return None
        buffer.cursor = line = params.position.line
        codec, text = self.server.workspace.position_codec, "".join(buffer.lines[line : line + 1])
        column = codec.position_from_client_units([text + "\n"], types.Position(0, params.position.character)).character
        if not (marks := mark_at(buffer.marks, Spot(line, column))):
            return None
        said = "\n\n".join(mark.hover for mark in marks)
        if any(mark.stale for mark in marks):
            said = f"being checked again; before the last change:\n{said}"
        return types.Hover(self._as_text(said), self._range(buffer, marks[0]))

    def _as_text(self, said: str) -> types.MarkupContent:
        """In Markdown a fence keeps the author's text as it is, and the columns of a model in line."""
        documents = self.server.client_capabilities.text_document
        formats = documents.hover.content_format if documents and documents.hover else None
        if types.MarkupKind.Markdown not in (formats or ()):
            return types.MarkupContent(types.MarkupKind.PlainText, said)
        fence = "`" * (1 + max(map(len, ["``", *re.findall("`+", said)])))
        return types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{said}\n{fence}")

    def _fixes(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        if (buffer := self.checker.buffers.get(params.text_document.uri)) is None:
            return []
        buffer.cursor, actions = params.range.start.line, []
        for mark in buffer.marks:
            if mark.fix and mark.start.line <= params.range.end.line and params.range.start.line <= mark.end.line:
                change = types.TextEdit(self._range(buffer, mark.fix), mark.fix.new)
                action = types.CodeAction(_title(mark.fix), types.CodeActionKind.QuickFix)
                action.diagnostics = [self._diagnostic(buffer, mark)]
                action.edit = types.WorkspaceEdit({buffer.uri: [change]})
                actions.append(action)
        return actions


def _title(fix: Edit) -> str:
    old, new = " ".join(fix.old.split()), " ".join(fix.new.split())
    if old and new:
        return f"pacsym: replace {old} with {new}"
    return f"pacsym: remove {old}" if old else f"pacsym: insert {new}"
