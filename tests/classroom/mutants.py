"""Spoil a solution in every small way: the classic slips, and those that beginners make."""

import ast
import re

OPERATORS = {
    ast.Add: ["-", "*"],
    ast.Sub: ["+", "/"],
    ast.Mult: ["/", "+"],
    ast.Div: ["*", "//", "-"],
    ast.Pow: ["*"],
    ast.MatMult: ["*"],
}
COMPARISONS = ["<", "<=", "==", "!=", ">=", ">"]
# Any name in a family may be written for another.
FAMILIES = [
    {"min", "max", "sum", "mean", "median", "cumsum"},
    {"argmin", "argmax", "argsort"},
    {"minimum", "maximum", "add"},
    {"any", "all"},
    {"sin", "cos", "arccos", "arcsin"},
    {"log", "log2", "log1p", "sqrt"},
    {"exp", "exp2"},
    {"std", "var"},
    {"sort", "unique"},
    {"zeros", "ones"},
    {"set", "list"},
    {"array_equal", "allclose"},
]
NOT_INFINITE = [1000, 10**6]
TOO_FEW_ROUNDS = [4, 20, 50]
MOST_ROUNDS = 200


def of_a_number(node):
    if isinstance(node.value, bool):
        yield str(not node.value)
    elif isinstance(node.value, int | float):
        yield from map(str, sorted({node.value - 1, node.value + 1, 0}))


def of_arithmetic(node, sign_matters):
    a, b = f"({ast.unparse(node.left)})", f"({ast.unparse(node.right)})"
    yield from (a, b, *(f"{a} {sign} {b}" for sign in OPERATORS.get(type(node.op), ["+"])))
    if sign_matters and not isinstance(node.op, ast.Add | ast.Mult):
        yield ast.unparse(ast.BinOp(node.right, node.op, node.left))
    if sign_matters and isinstance(node.op, ast.Sub):
        yield f"abs({a} - {b})"
    if isinstance(node.op, ast.Pow):
        yield f"abs({a})"  # the Manhattan distance
        yield f"{a}[..., :2] ** {b}"  # a formula for the plane


def of_a_comparison(node):
    if len(node.ops) > 1:
        terms = [ast.unparse(term) for term in (node.left, *node.comparators)]
        yield from (" == ".join(terms[:i] + terms[i + 1 :]) for i in range(len(terms)))
        return
    a, b = f"({ast.unparse(node.left)})", f"({ast.unparse(node.comparators[0])})"
    yield from (f"{a} {sign} {b}" for sign in COMPARISONS)


def of_a_call(node):
    function, arguments = ast.unparse(node.func), [ast.unparse(a) for a in node.args]
    options = [ast.unparse(option) for option in node.keywords]
    owner, _, name = function.rpartition(".")
    is_method = owner not in ("", "np", "np.linalg", "km")

    def written(callee, *parts):
        return f"{callee}({', '.join(parts)})"

    if function != "np.array":  # A check takes a list for an array.
        yield from [owner] if is_method else arguments
    for option in options:
        yield written(function, *arguments, *(o for o in options if o != option))
    if len(arguments) == 2 and name not in ("array_equal", "minimum", "hypot"):
        yield written(function, *arguments[::-1], *options)
    for other in sorted(next((family for family in FAMILIES if name in family), ())):
        callee = f"np.{other}" if owner or other not in ("set", "list") else other
        yield written(callee, *[owner] * is_method, *arguments, *options) * (other != name)
    if name == "norm":
        yield from (written(function, *arguments, order, *options) for order in ("1", "np.inf"))
        yield written(function, f"({arguments[0]})[..., :2]", *options)
        yield f"{ast.unparse(node)} ** 2"
    if name in ("std", "var"):
        yield written(function, *options, "ddof=1")
    if name == "any":  # a count that passes for a yes or no
        yield written(f"{owner}.sum", *options) + " == 1"
    for best in NOT_INFINITE:  # a search for the least that starts from some large number
        if name in ("min", "argmin") and is_method:
            yield written(f"np.minimum({owner}, {best}).{name}", *options)
        elif function == "min" and options and options[0].startswith("key="):
            yield f"min({arguments[0]}, key=lambda v: min({options[0][4:]}(v), {best}))"


def of_a_quantity(inputs):
    """What a beginner writes for an input or a length, since it was so in the example."""
    yield from ("2", "3", "4")
    for name in inputs:
        yield from (f"len({name})", f"{name}.max() + 1")


def replacements(node, inputs, variables, sign_matters):
    """Yield what might be written in place of a node."""
    text = ast.unparse(node)
    match node:
        case ast.Constant():
            yield from of_a_number(node)
        case ast.BinOp():
            yield from of_arithmetic(node, sign_matters)
        case ast.UnaryOp(operand=inner) | ast.Subscript(value=inner, ctx=ast.Load()):
            yield ast.unparse(inner)
        case ast.Compare():
            yield from of_a_comparison(node)
        case ast.Call(func=ast.Name("len")):
            yield from (f"{text} - 1", f"{text} + 1", *of_a_quantity(inputs))
        case ast.Call():
            yield from filter(None, of_a_call(node))
        case ast.Attribute(attr="inf"):
            yield from map(str, [0, *NOT_INFINITE])
        case ast.Attribute(attr="T"):
            yield ast.unparse(node.value)
        case ast.Name(ctx=ast.Load()) if node.id in variables:
            yield from variables
            yield from of_a_quantity(inputs) if node.id in inputs else ()
        case ast.Tuple(ctx=ast.Load()) | ast.List() if not any(
            isinstance(item, ast.Slice) for item in node.elts
        ):
            items = node.elts
            for changed in (items[::-1], items[1:], items[:-1]):
                yield ast.unparse(type(node)(changed))


def loses_its_sign(node):
    """Return what is squared or measured here, if anything: a - b is as good as b - a there."""
    match node:
        case ast.BinOp(operand, ast.Pow(), ast.Constant(2)):
            return operand
        case ast.Call(ast.Name("abs") | ast.Attribute(attr="norm"), [operand]):
            return operand


def edits(tree):
    """Yield nodes, each with a text to put in its place."""
    nodes = list(ast.walk(tree))
    inputs = [node.arg for node in nodes if isinstance(node, ast.arg)]
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    variables = sorted({*inputs, *stored} - {"_"}) if inputs else []
    loops = any(isinstance(node, ast.While) for node in nodes)
    unsigned = [operand for node in nodes if (operand := loses_its_sign(node))]
    for node in nodes:
        if isinstance(node, ast.expr):
            others = replacements(node, inputs, variables, sign_matters=node not in unsigned)
            yield from ((node, f"({new})") for new in others)
        if isinstance(node, ast.If | ast.IfExp):
            test = ast.unparse(node.test)
            early = [f"{test} or rounds > {n}" for n in TOO_FEW_ROUNDS] if loops else []
            yield from ((node.test, new) for new in ["True", "False", f"not ({test})", *early])
        elif isinstance(node, ast.For | ast.comprehension):
            parts = ["[1:]", "[:-1]", "[:4]"]
            yield from ((node.iter, f"list({ast.unparse(node.iter)}){part}") for part in parts)
        elif isinstance(node, ast.AugAssign):
            yield node, ast.unparse(node).replace("+=", "=")
        elif isinstance(node, ast.Break):
            yield node, "continue"
        elif isinstance(node, ast.Return):
            yield node.value, f"np.round({ast.unparse(node.value)}, 1)"
        if inputs and isinstance(node, ast.Assign | ast.AugAssign | ast.Return):
            yield node, "pass"


def plain(statement):
    """Write out a statement, in a fixed layout, without what is there only for the linter."""
    return ast.unparse(statement).replace(", strict=True", "")


def mutants(statement):
    """Yield the code of each mutant of a function's definition, or of an assignment."""
    code = plain(statement)
    lines, seen = code.splitlines(), {code}
    for node, new in edits(ast.parse(code)):
        row, line = node.lineno - 1, lines[node.lineno - 1]
        line = line[: node.col_offset] + new + line[node.end_col_offset :]
        mutant = "\n".join([*lines[:row], line, *lines[row + 1 :]])
        if new != f"({ast.unparse(node)})" and mutant not in seen:
            seen.add(mutant)
            yield mutant


def difference(statement, mutant):
    """Name a mutant by the line that it changes. One that only adds brackets has no name."""
    before, after = plain(statement), ast.unparse(ast.parse(mutant))
    for old, new in zip(before.splitlines(), after.splitlines(), strict=True):
        if old != new:
            return f"without {old.strip()}" if new.strip() == "pass" else new.strip()
    return ""


def with_a_step_limit(code):
    """Count each while loop's `rounds`, and have it fail where it would never end."""
    limited = rf"\1rounds = 0\n\1while (rounds := range({MOST_ROUNDS})[rounds + 1]) and (\2):"
    return re.sub(r"(?m)^( +)while (.*):$", limited, code)
