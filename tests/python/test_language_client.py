"""The language server and the client of pygls, whose messages are generated from the protocol's own model."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from sandbox import DERIV, Sandbox

PATIENCE_SECONDS = 60
MACROS = r"\newcommand{\twice}[1]{2 \cdot #1}"
START = lsp.Position(0, 0)


class Editor(LanguageClient):
    def __init__(self) -> None:
        super().__init__("test", "1")
        self.published: asyncio.Queue[lsp.PublishDiagnosticsParams] = asyncio.Queue()
        self.registrations: asyncio.Queue[lsp.RegistrationParams] = asyncio.Queue()
        self.exit_code: asyncio.Future[int | None] = asyncio.Future()
        self.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda message: self.published.put_nowait(message))
        self.feature(lsp.CLIENT_REGISTER_CAPABILITY)(lambda message: self.registrations.put_nowait(message))

    async def server_exit(self, server: asyncio.subprocess.Process) -> None:
        self.exit_code.set_result(server.returncode)

    async def diagnostics(self, uri: str, version: int) -> list[lsp.Diagnostic]:
        while True:
            published = await self.published.get()
            if (published.uri, published.version) == (uri, version):
                return list(published.diagnostics)


def edit_with(work: Callable[[Editor, lsp.ServerCapabilities], Awaitable[None]]) -> None:
    """Runs a whole session, from the start of the server to its successful end."""

    async def session() -> None:
        editor = Editor()
        await editor.start_io(str(DERIV), "lsp", "--stdio")
        watching = lsp.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
        capabilities = lsp.ClientCapabilities(lsp.WorkspaceClientCapabilities(did_change_watched_files=watching))
        introduction = await editor.initialize_async(lsp.InitializeParams(capabilities))
        editor.initialized(lsp.InitializedParams())
        await work(editor, introduction.capabilities)
        await editor.shutdown_async(None)
        editor.exit(None)
        assert await editor.exit_code == 0

    asyncio.run(asyncio.wait_for(session(), PATIENCE_SECONDS))


def test_quick_edits_and_a_watched_macro_file(sandbox: Sandbox) -> None:
    macros, uri = sandbox.write("macros.tex", MACROS), (sandbox.folder / "a.tex").as_uri()

    async def work(editor: Editor, _: lsp.ServerCapabilities) -> None:
        [registration] = (await editor.registrations.get()).registrations
        assert registration.method == lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES
        note = lsp.TextDocumentItem(uri, "latex", 0, r"\input{macros} \[ 5 + 5 = \twice{5} \]")
        editor.text_document_did_open(lsp.DidOpenTextDocumentParams(note))
        for version in range(1, 1001):
            change = lsp.TextDocumentContentChangePartial(lsp.Range(START, START), "\n")
            document = lsp.VersionedTextDocumentIdentifier(version, uri)
            editor.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        assert await editor.diagnostics(uri, 1000) == []

        macros.write_text(MACROS.replace("2", "3"))
        event = lsp.FileEvent(macros.as_uri(), lsp.FileChangeType.Changed)
        editor.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([event]))
        [diagnostic] = await editor.diagnostics(uri, 1000)
        assert (diagnostic.code, diagnostic.range.start.line) == ("broken", 1000)

    edit_with(work)


def test_a_typo_in_a_notebook_is_mended(sandbox: Sandbox) -> None:
    uri = (sandbox.folder / "a.ipynb").as_uri()
    texts = {"cell:1": f"${MACROS}$", "cell:2": r"$$\twice{x} (x + 2) = 2x^2 - 4x = 2 (x^2 + 2x)$$"}

    async def work(editor: Editor, capabilities: lsp.ServerCapabilities) -> None:
        assert isinstance(capabilities.notebook_document_sync, lsp.NotebookDocumentSyncOptions)
        cells = [lsp.NotebookCell(lsp.NotebookCellKind.Markup, cell) for cell in texts]
        items = [lsp.TextDocumentItem(cell, "markdown", 1, text) for cell, text in texts.items()]
        notebook = lsp.NotebookDocument(uri, "jupyter-notebook", 1, cells)
        editor.notebook_document_did_open(lsp.DidOpenNotebookDocumentParams(notebook, items))
        [diagnostic] = await editor.diagnostics("cell:2", 1)

        context = lsp.CodeActionContext([diagnostic])
        selection = lsp.CodeActionParams(lsp.TextDocumentIdentifier("cell:2"), diagnostic.range, context)
        actions: Any = await editor.text_document_code_action_async(selection)
        [fix] = actions[0].edit.changes["cell:2"]
        mending = lsp.NotebookDocumentCellContentChanges(
            lsp.VersionedTextDocumentIdentifier(2, "cell:2"),
            [lsp.TextDocumentContentChangePartial(fix.range, fix.new_text)],
        )
        change = lsp.NotebookDocumentChangeEvent(cells=lsp.NotebookDocumentCellChanges(text_content=[mending]))
        identifier = lsp.VersionedNotebookDocumentIdentifier(2, uri)
        editor.notebook_document_did_change(lsp.DidChangeNotebookDocumentParams(identifier, change))
        assert await editor.diagnostics("cell:2", 2) == []

    edit_with(work)
