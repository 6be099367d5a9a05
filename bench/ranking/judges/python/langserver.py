"""Asks Pyright's language server where names are declared."""

import functools
import json
import subprocess
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

PYRIGHT = Path(__file__).resolve().parent / "node_modules" / "pyright" / "langserver.index.js"


@functools.cache
def path_of(uri):
    return Path(url2pathname(urlparse(uri).path))


class LanguageServer:
    """Pyright, with the working directory as its workspace. Lines count from 1, and columns in UTF-16 from 0."""

    def __init__(self, node):
        # With no PATH it finds no interpreter, so that its answers do not depend on what is installed.
        self.process = subprocess.Popen(
            [node, "--max-old-space-size=8192", PYRIGHT, "--stdio"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"PATH": ""},
        )
        self.last_id = 0
        root = Path.cwd().as_uri()
        # A client that would ask for diagnostics is sent none, which spares Pyright checking every file.
        capabilities = {"textDocument": {"diagnostic": {"dynamicRegistration": True}}}
        folders = [{"uri": root, "name": "corpus"}]
        self.ask("initialize", {"rootUri": root, "workspaceFolders": folders, "capabilities": capabilities})
        self.send(method="initialized", params={})
        # The search paths hold src/, for packages that are laid out that way.
        settings = {"python": {"analysis": {"autoSearchPaths": True, "logLevel": "Error"}}}
        self.send(method="workspace/didChangeConfiguration", params={"settings": settings})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        headers = dict(line.strip().split(b": ", 1) for line in iter(self.read_line, b"\r\n"))
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))

    def read_line(self):
        line = self.process.stdout.readline()
        if not line:
            raise EOFError("Pyright has ended")
        return line

    def ask(self, method, params):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        while "method" in (message := self.receive()):
            if "id" in message:
                self.send(id=message["id"], result=None)
        if "error" in message:
            raise RuntimeError(f"Pyright failed on {method} {params}: {message['error']}")
        return message["result"]

    def open(self, path, text):
        document = {"uri": path.as_uri(), "languageId": "python", "version": 1, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": document})

    def declarations(self, path, line, column):
        """Returns the path, line and column of each declaration of a name in an open file."""
        position = {"line": line - 1, "character": column}
        found = self.ask("textDocument/definition", {"textDocument": {"uri": path.as_uri()}, "position": position})
        starts = [(path_of(place["uri"]), place["range"]["start"]) for place in found or []]
        return [(file, start["line"] + 1, start["character"]) for file, start in starts]
