"""Answers the requests of ../../../breaks/judge/script.go, one on each line.

It runs in the corpus's root. Its arguments are node's path and the files to judge.
"""

import json
import sys
from pathlib import Path

from editable import editables_in
from langserver import LanguageServer, path_of

ERROR = 1


class Checker:
    """Pyright with every file open, which is told of each change on disk before it is asked anything."""

    def __init__(self, server, files):
        self.server, self.version = server, 1
        self.texts = {file: read(file) for file in files}
        for file, text in self.texts.items():
            server.open(Path(file).resolve(), text)

    def follow_disk(self):
        self.version += 1
        for file, known in self.texts.items():
            if (text := read(file)) != known:
                self.texts[file] = text
                change = {"textDocument": {**document(file), "version": self.version}, "contentChanges": [{"text": text}]}
                self.server.send(method="textDocument/didChange", params=change)

    def errors(self, files):
        self.follow_disk()
        for file in files:
            for item in self.server.ask("textDocument/diagnostic", {"textDocument": document(file)})["items"]:
                if item.get("severity") == ERROR:
                    line = item["range"]["start"]["line"] + 1
                    yield {"file": file, "line": line, "code": item.get("code", ""), "message": item["message"]}

    def references(self, file, offset):
        self.follow_disk()
        before = Path(file).read_bytes()[:offset].decode().split("\n")
        position = {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}
        question = {"textDocument": document(file), "position": position, "context": {"includeDeclaration": True}}
        for place in self.server.ask("textDocument/references", question) or []:
            if (path := path_of(place["uri"])).is_relative_to(Path.cwd()):
                yield {"file": path.relative_to(Path.cwd()).as_posix(), "line": place["range"]["start"]["line"] + 1}


def read(file):
    return Path(file).read_bytes().decode(errors="replace")


def document(file):
    return {"uri": Path(file).resolve().as_uri()}


def main():
    with LanguageServer(sys.argv[1]) as server:
        checker = Checker(server, sys.argv[2:])
        for request in map(json.loads, sys.stdin):
            if request["ask"] == "outline":
                answer = editables_in(request["file"], Path(request["file"]).read_bytes())
            elif request["ask"] == "errors":
                answer = list(checker.errors(request["files"]))
            else:
                answer = list(checker.references(request["file"], request["offset"]))
            print(json.dumps(answer), flush=True)


main()
