"""Finds a file's definitions, and the names that may use one, from the syntax alone."""

import ast
import re
import tokenize
from dataclasses import dataclass, field

KEYWORDS = re.compile(rb"(async\s+)?(def|class)\s+")
# A string that may be a type, such as "list[Node] | None". Pyright knows whether it is one.
QUOTED_TYPE = re.compile(rb"""[\w\s.,|\[\]'"]+""")
NAME = re.compile(rb"[A-Za-z_]\w*")


@dataclass(eq=False)
class Definition:
    file: str
    name: str
    lines: list = field(default_factory=list)
    is_field: bool = False

    def place(self):
        return {"file": self.file, "line": self.lines[0], "name": self.name}


@dataclass
class Use:
    name: str
    at: tuple
    holder: Definition | None
    node: ast.AST
    call: bool


class Outline(ast.NodeVisitor):
    def __init__(self, file):
        with tokenize.open(file) as source:
            self.text = source.read()
        self.file, self.lines = file, self.text.encode().split(b"\n")
        # All that bind one name in one scope, such as overloads and accessors, are one definition.
        self.definitions = {}
        self.declared = {}  # the definitions, by the position of each declaration's name
        self.uses, self.imported, self.aliases, self.callees = [], set(), set(), set()
        self.holder, self.in_type, self.in_class = None, False, None
        self.scope = self.module = ast.parse(self.text, file)
        self.visit(self.module)

    def position(self, line, offset):
        return line, len(self.lines[line - 1][:offset].decode().encode("utf-16-le")) // 2

    def define(self, name, line, offset):
        definition = self.definitions.setdefault((self.scope, name), Definition(self.file, name))
        if definition.is_field:
            definition.lines.clear()
        definition.lines.append(line)
        definition.is_field = False
        self.declared[self.position(line, offset)] = definition
        return definition

    def set_field(self, name, line, offset):
        """The first assignment to a name of a class, or to an attribute of self, defines a field."""
        known = (self.in_class, name) in self.definitions
        definition = self.definitions.setdefault((self.in_class, name), Definition(self.file, name, [line], is_field=True))
        if definition.is_field:
            self.declared[self.position(line, offset)] = definition
        return not known

    def use(self, name, line, offset, node):
        self.uses.append(Use(name, self.position(line, offset), self.holder, node, node in self.callees))

    def uses_of(self, names):
        """Returns the uses of some names, without the bare ones that can only be locals or builtins."""
        bound = self.imported | {name for _, name in self.definitions}
        uses = (use for use in self.uses if use.name in names)
        return [use for use in uses if not isinstance(use.node, ast.Name) or use.name in bound or "*" in bound]

    def within(self, nodes, **state):
        """Visits nodes with some attributes changed."""
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        for node in filter(None, nodes):
            self.visit(node)
        vars(self).update(before)

    def visit_definition(self, node):
        keywords = KEYWORDS.match(self.lines[node.lineno - 1], node.col_offset)
        holder = self.define(node.name, node.lineno, keywords.end() if keywords else node.col_offset)
        returns = getattr(node, "returns", None)
        in_class = node if isinstance(node, ast.ClassDef) else self.in_class
        self.within([child for child in ast.iter_child_nodes(node) if child is not returns], holder=holder, scope=node, in_class=in_class)
        self.within([returns], holder=holder, scope=node, in_type=True)

    visit_FunctionDef = visit_AsyncFunctionDef = visit_ClassDef = visit_definition

    def visit_scope(self, node):
        self.within(ast.iter_child_nodes(node), scope=node)

    visit_Lambda = visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_scope

    def assign(self, targets, value=None, types=()):
        """The value of a module-level assignment belongs to the first variable that it sets."""
        self.within(targets)
        names = [n for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)]
        defined = (self.declared.get(self.position(n.lineno, n.col_offset)) for n in names)
        holder = next((d for d in defined if d and not d.is_field), self.holder)
        self.within(types, holder=holder, in_type=True)
        self.within([value], holder=holder)

    def visit_Assign(self, node):
        self.assign(node.targets, node.value)

    def visit_AnnAssign(self, node):
        if ast.unparse(node.annotation).endswith("TypeAlias"):
            self.assign([node.target], types=[node.annotation, node.value])
        else:
            self.assign([node.target], node.value, [node.annotation])

    def visit_TypeAlias(self, node):
        self.assign([node.name], types=[*node.type_params, node.value])

    def visit_AugAssign(self, node):
        node.target.ctx = ast.Load()  # it reads the variable, and so does not declare it
        self.generic_visit(node)

    def visit_arg(self, node):
        self.within([node.annotation], in_type=True)

    def visit_ImportFrom(self, node):
        self.imported.update(alias.asname or alias.name for alias in node.names)
        self.aliases.update(alias.asname for alias in node.names)

    def visit_Call(self, node):
        self.callees.add(node.func)
        self.within([node.func], in_type=False)
        called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        self.within(node.args[:1], in_type=called == "cast")
        self.within(node.args[1:] + node.keywords, in_type=called == "TypeVar")

    def visit_Subscript(self, node):
        self.visit(node.value)
        generic = getattr(node.value, "attr", None) or getattr(node.value, "id", "")
        self.within([node.slice], in_type=generic != "Literal")

    def visit_Name(self, node):
        if isinstance(node.ctx, ast.Store) and self.scope is self.module:
            self.define(node.id, node.lineno, node.col_offset)
        elif isinstance(node.ctx, ast.Store) and self.scope is self.in_class:
            self.set_field(node.id, node.lineno, node.col_offset)
        else:
            self.use(node.id, node.lineno, node.col_offset, node)

    def visit_Attribute(self, node):
        self.visit(node.value)
        at = node.attr, node.end_lineno, node.end_col_offset - len(node.attr.encode())
        is_set = isinstance(node.ctx, ast.Store) and self.in_class and getattr(node.value, "id", None) == "self"
        if not (is_set and self.set_field(*at)):
            self.use(*at, node)

    def visit_Constant(self, node):
        if not self.in_type or not isinstance(node.value, str) or not QUOTED_TYPE.fullmatch(node.value.encode(errors="replace")):
            return
        for line in range(node.lineno, node.end_lineno + 1):
            text = self.lines[line - 1][: node.end_col_offset if line == node.end_lineno else None]
            for name in NAME.finditer(text, node.col_offset if line == node.lineno else 0):
                self.use(name[0].decode(), line, name.start(), node)
