"""A dict or list pasted from Python. It is parsed into a syntax tree and never run."""

import ast
import re
import textwrap
import warnings

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.json_text import without_fence
from crawlviz.formats.reading import excerpt
from crawlviz.formats.structures.node_link import is_node_link

_CONTAINERS = (ast.Dict, ast.List, ast.Tuple, ast.Set)
_DECLARATION = re.compile(r"\A\s*(const|let|var)\s+")  # JavaScript's objects are nearly Python's.
_PRINTED_DEFAULTDICT = re.compile(r"\A\s*defaultdict\([^,]+,\s*(.*)\)\s*\Z", re.DOTALL)


def parse_python(text: str) -> tuple[object, list[str]]:
    """The value as JSON would give it, and notes on what was passed over."""
    if len(text) > limits.MAX_PYTHON_CHARACTERS:
        raise InputError(
            f"The Python text is longer than the limit of {limits.MAX_PYTHON_CHARACTERS:,} characters. "
            "Save it with json.dump."
        )
    text = _PRINTED_DEFAULTDICT.sub(r"\1", _DECLARATION.sub("", without_fence(text)))
    statements = _parse(textwrap.dedent(text))
    values: dict[str, object] = {}
    for statement in statements:
        if isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr) and isinstance(
            statement.value, _CONTAINERS
        ):
            value = _value(statement.value, depth=1)
            name = getattr(statement.targets[0], "id", "") if isinstance(statement, ast.Assign) else ""
            if value:  # Not `visited = []`.
                values[name if name and name not in values else f"line {statement.lineno}"] = value
    notes = ["The rest of the code was ignored, not run."] if len(statements) > len(values) else []
    if len(values) == 1:
        return values.popitem()[1], notes
    if is_node_link(values):
        return values, notes
    raise InputError("The Python text must hold one dict or list, such as {'a': ['b']}, and it is not run.")


def _parse(text: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as for an unknown escape in a string.
            return ast.parse(text).body
    except SyntaxError as error:
        raise InputError(f"The Python text is not valid at line {error.lineno or 1}: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise limits.too_deep() from None
    except ValueError:
        raise InputError("The Python text holds a zero byte.") from None


def _value(node: ast.expr, depth: int) -> object:
    """Unlike `ast.literal_eval`, this keeps the typed order of a set and notices a repeated key."""
    if depth > limits.MAX_DEPTH:
        raise limits.too_deep()
    match node:
        case ast.Constant(int() as number) if number.bit_length() > 1000:
            raise InputError(f"Line {node.lineno} holds a number with too many digits.")
        case ast.Constant(str() | int() | float() | None as value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)) if number < 1e300:
            return -number
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_value(item, depth + 1) for item in items]
        case ast.Call(ast.Name("set" | "frozenset" | "list" | "tuple"), [] | [_] as arguments, []):
            return _value(arguments[0], depth + 1) if arguments else []
        case ast.Dict():
            return _dict(node, depth)
    raise InputError(f"Line {node.lineno} holds code, which is not run. Put page names in quotes.")


def _dict(node: ast.Dict, depth: int) -> dict[str, object]:
    result: dict[str, object] = {}
    for key_node, value in zip(node.keys, node.values, strict=True):
        key = key_node.id if isinstance(key_node, ast.Name) else key_node and _value(key_node, depth + 1)
        if not isinstance(key, str | int):
            raise InputError(f"Line {value.lineno} has a key that is neither text nor a whole number.")
        if str(key) in result:
            raise InputError(f"Line {value.lineno} repeats the key {excerpt(str(key))}.")
        result[str(key)] = _value(value, depth + 1)
    return result
