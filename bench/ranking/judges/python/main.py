"""Prints what Pyright says of a corpus, as the JSON that ../../truth.go describes.

It runs in the corpus's root, and reads the paths of the files to judge from stdin, one on each line.
Its argument is node's path. Python's own parser finds the names, and Pyright binds them.
"""

import ast
import json
import re
import sys
from pathlib import Path

from langserver import LanguageServer
from outline import Outline

STATIC_CONDITION = re.compile(r"(?<=sys\.)(platform|version_info)\b|(?<=os\.)name\b")


def for_all_platforms(text):
    """Hides the tests of platform and version from Pyright, which binds no name in a branch that they rule out."""
    return STATIC_CONDITION.sub(lambda name: name[0].upper(), text)


def read_outlines(files):
    outlines = {}
    for file in files:
        try:
            outlines[file] = Outline(file)
        except (SyntaxError, ValueError, RecursionError) as error:
            print(f"not judging {file}, which Python {sys.version.split()[0]} rejects: {error}", file=sys.stderr)
    return outlines


def main():
    if sys.version_info < (3, 12):
        sys.exit("the judge parses with Python 3.12 or later: name one with -python")
    outlines = read_outlines(sys.stdin.read().splitlines())
    definitions = [d for outline in outlines.values() for d in outline.definitions.values()]
    declared = {(Path(file).resolve(), *at): d for file, outline in outlines.items() for at, d in outline.declared.items()}
    # No other name can lead to a definition, and each question takes time.
    wanted = {d.name for d in definitions}.union(*(outline.aliases for outline in outlines.values()))

    references, unknown = [], []
    with LanguageServer(sys.argv[1]) as server:
        # All are opened first, since opening a file makes Pyright forget the types that it has worked out.
        for file, outline in outlines.items():
            server.open(Path(file).resolve(), for_all_platforms(outline.text))
        for file, outline in outlines.items():
            path = Path(file).resolve()
            for use in outline.uses_of(wanted):
                places = server.declarations(path, *use.at)
                if not places and isinstance(use.node, ast.Constant):
                    # Outside an annotation, it takes the first question for Pyright to parse a string as a type.
                    places = server.declarations(path, *use.at)
                here = {"file": file, "line": use.at[0]}
                if not places:
                    unknown.append({**here, "name": use.name})
                source = use.holder.place() if use.holder else {"file": file, "line": 0, "name": ""}
                for target in dict.fromkeys(declared[place] for place in places if place in declared):
                    references.append({**here, "call": use.call, "from": source, "to": target.place()})

    listed = [{**d.place(), "lines": d.lines, "field": d.is_field} for d in definitions]
    json.dump({"files": list(outlines), "definitions": listed, "references": references, "unknown": unknown}, sys.stdout)


main()
