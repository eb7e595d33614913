#!/usr/bin/env python3
"""CODE-KIT's six tools. The name that this file is called by picks one."""

import ast
import inspect
import io
import re
import sys
import tokenize
from pathlib import Path

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
IMPORTS = (ast.Import, ast.ImportFrom)
WORKSPACE = Path("/workspace")


class Source:
    def __init__(self, path):
        self.path = Path(path).resolve()
        data = self.path.read_bytes()
        self.encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
        self.lines = io.StringIO(data.decode(self.encoding), newline="").readlines()
        self.tree = ast.parse(data, path)

    def function(self, name):
        """Of several with one name, the one that has no body yet, else the last."""
        *classes, last = name.split(".")
        scopes = [self.tree]
        for part in classes:
            scopes = [node for scope in scopes for node in members(scope) if isinstance(node, ast.ClassDef) and node.name == part]
        found = [node for scope in scopes for node in members(scope) if isinstance(node, FUNCTIONS) and node.name == last]
        if not found:
            sys.exit(f"{shown(self.path)} does not define {name}.")
        return next((node for node in found if not body_of(node)), found[-1])

    def text_of(self, node):
        return "".join(self.lines[first_line(node) - 1 : node.end_lineno]).rstrip()

    def replace(self, start, end, lines):
        """Saves the file with lines start to end replaced, unless it would then not parse."""
        newline = "\r\n" if self.lines[0].endswith("\r\n") else "\n"
        head = "".join(self.lines[: start - 1])
        head += newline if head and not head.endswith(("\n", "\r")) else ""
        data = (head + "".join(line + newline for line in lines) + "".join(self.lines[end:])).encode(self.encoding)
        ast.parse(data, "the result")
        self.path.write_bytes(data)


def members(scope):
    for node in ast.iter_child_nodes(scope):
        yield node
        if isinstance(node, (ast.If, ast.Try, ast.With, ast.ExceptHandler)):
            yield from members(node)


def first_line(node):
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def body_of(function):
    return function.body[1:] if ast.get_docstring(function) is not None else function.body


def shown(path):
    return path.relative_to(WORKSPACE) if path.is_relative_to(WORKSPACE) else path


def project_of(path):
    return WORKSPACE.joinpath(*shown(path).parts[:2]) if path.is_relative_to(WORKSPACE) else path.parent


def bound_by(node):
    if isinstance(node, IMPORTS):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return {node.name}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    return {name for child in ast.iter_child_nodes(node) for name in bound_by(child)}


def write_function_implementation(file, function):
    source = Source(file)
    target = source.function(function)
    code = sys.stdin.read().replace("\r\n", "\n")
    text = f"if True:\n{code}" if re.match(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]", code) else code
    tree = ast.parse(text, "the code")
    body = tree.body if text is code else tree.body[0].body
    whole = next((node for node in body if isinstance(node, FUNCTIONS) and node.name == target.name), None)
    if whole:
        body = [node for node in body if isinstance(node, IMPORTS)] + body_of(whole)
    if not body:
        sys.exit("Give the function's body on standard input.")

    indent = re.match(r"[ \t]*", source.lines[target.body[0].lineno - 1])[0]
    strings = [node for node in ast.walk(tree) if isinstance(node, (ast.Constant, ast.JoinedStr))]
    inside_strings = {number for node in strings for number in range(node.lineno + 1, node.end_lineno + 1)}
    given, lines, reached = text.split("\n"), [], 0
    for node in body:
        start = first_line(node)
        while start - 1 > reached and re.fullmatch(r"\s*(#.*)?", given[start - 2]):
            start -= 1
        margin = re.match(r"[ \t]*", given[first_line(node) - 1])[0]
        for number in range(max(start, reached + 1), node.end_lineno + 1):
            line = given[number - 1]
            lines.append(line if number in inside_strings or not line.strip() else indent + line.removeprefix(margin))
        reached = node.end_lineno
    has_docstring = ast.get_docstring(target) is not None
    source.replace(target.body[0].end_lineno + 1 if has_docstring else first_line(target.body[0]), target.end_lineno, lines)
    print(f"Wrote the body of {function} in {shown(source.path)}.")


def find_local_import_dependencies(file):
    source = Source(file)
    project = project_of(source.path)
    roots = [project / "src", *(folder for folder in source.path.parents if folder.is_relative_to(project))]
    roots = [root for root in roots if root == project or not (root / "__init__.py").exists()]
    found = set()
    for node in (node for node in ast.walk(source.tree) if isinstance(node, IMPORTS)):
        level, module = getattr(node, "level", 0), getattr(node, "module", None) or ""
        for root in [source.path.parents[level - 1]] if level else roots:
            for alias in node.names:
                bases = [root.joinpath(*module.split("."), *alias.name.split("."))]
                bases += [root.joinpath(*module.split("."))] if isinstance(node, ast.ImportFrom) else []
                files = [file for base in bases for file in (Path(f"{base}.py"), base / "__init__.py") if file.is_file()]
                found.update(files[:1])
    for path in sorted(found - {source.path}):
        print(shown(path))


def find_reference_files(file, function):
    word = re.compile(rf"\b{re.escape(function.rpartition('.')[2])}\b")
    for path in sorted(project_of(Source(file).path).rglob("*.py")):
        if path.is_file() and word.search(path.read_text("utf-8", "replace")):
            print(shown(path))


def extract_function_definition(file, function):
    source = Source(file)
    needed = [source.function(function)]
    for node in needed:
        used = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
        needed += [other for other in source.tree.body if other not in needed and bound_by(other) & used]
    print("\n\n".join(source.text_of(node) for node in sorted(needed, key=first_line)))


def remove_function_definition(file, function):
    source = Source(file)
    target = source.function(function)
    end = target.end_lineno
    while end < len(source.lines) and not source.lines[end].strip():
        end += 1
    source.replace(first_line(target), end, [])
    print(f"Removed {function} from {shown(source.path)}.")


def find_import_statements_for_object(file, name):
    source = Source(file)
    for node in ast.walk(source.tree):
        if isinstance(node, IMPORTS) and name in bound_by(node) | {alias.name for alias in node.names}:
            print(f"{node.lineno}: {source.text_of(node).strip()}")


def main(name, *arguments):
    tool = globals()[Path(name).name]
    parameters = inspect.signature(tool).parameters
    if len(arguments) != len(parameters):
        sys.exit(f"Usage: {tool.__name__} {' '.join(parameters).upper()}")
    try:
        tool(*arguments)
    except (OSError, SyntaxError, ValueError) as error:
        sys.exit(f"Nothing was changed. {type(error).__name__}: {error}")


if __name__ == "__main__":
    main(*sys.argv)
