"""Finds the parts of definitions that an edit can change, as ../../../breaks/seed/definition.go describes them."""

import ast
import itertools
import re

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
HEADER = re.compile(rb"(?:async\s+)?(?:def|class)\s+(\w+)\s*(\()?")


def editables_in(file, text):
    """Returns the functions, methods and classes in a file's bytes, or None if it has a syntax error."""
    try:
        module = ast.parse(text)
    except SyntaxError:
        return None
    source = Source(file, text)
    found = []
    for node in module.body:
        if isinstance(node, FUNCTIONS):
            found.append(source.editable(node, "function"))
        elif isinstance(node, ast.ClassDef):
            found.append(source.editable(node, "type"))
            for member in node.body:
                if isinstance(member, FUNCTIONS) and member.name == "__init__":
                    found.append(source.editable(member, "constructor", node.name))
                elif isinstance(member, FUNCTIONS) and not member.name.endswith("__"):
                    found.append(source.editable(member, "method", node.name))
    return found


class Source:
    def __init__(self, file, text):
        self.file, self.text = file, text
        self.line_starts = [0, 0, *itertools.accumulate(map(len, text.splitlines(keepends=True)))]

    def start(self, node):
        return self.line_starts[node.lineno] + node.col_offset

    def end(self, node):
        return self.line_starts[node.end_lineno] + node.end_col_offset

    def first_line_start(self, node):
        return self.line_starts[min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])]

    def editable(self, node, kind, owner=""):
        header = HEADER.match(self.text, self.start(node))
        found = {"file": self.file, "name": node.name, "owner": owner, "kind": kind, "nameAt": header.start(1)}
        found |= {"start": self.first_line_start(node), "end": self.end(node)}
        if kind == "type":
            return found
        bound = bool(owner) and not any(ast.unparse(d) == "staticmethod" for d in node.decorator_list)
        found |= {"open": header.end() if header[2] else 0, "parameters": list(self.parameters(node.args, bound))}
        statements = node.body[ast.get_docstring(node) is not None :]
        if statements and not self.text[self.line_starts[statements[0].lineno] : self.start(statements[0])].strip():
            found["body"] = self.first_line_start(statements[0])
        return found

    def parameters(self, arguments, bound):
        positional = arguments.posonlyargs + arguments.args
        defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
        for i, (argument, default) in enumerate(zip(positional, defaults)):
            yield self.parameter(argument, default, droppable=i > 0 or not bound) | {"required": default is None}
        for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults):
            yield self.parameter(argument, default, droppable=True)
        for argument in filter(None, [arguments.vararg, arguments.kwarg]):
            yield self.parameter(argument, None, droppable=False) | {"variadic": True}

    def parameter(self, argument, default, droppable):
        local = f'{ast.unparse(argument)} = eval("None")' if droppable and default is None else ""
        return {"start": self.start(argument), "end": self.end(default or argument), "local": local}
