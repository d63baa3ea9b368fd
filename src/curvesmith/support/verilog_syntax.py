"""Finds things in Verilog that slang has parsed."""

from __future__ import annotations

from typing import Any

from pyslang import syntax

NONBLOCKING = syntax.SyntaxKind.NonblockingAssignmentExpression


def nodes_in(root: Any, kind: syntax.SyntaxKind) -> list[Any]:
    """Return the nodes of one kind under a node or in a tree, in the order of the text."""
    found: list[Any] = []
    node = root.root if isinstance(root, syntax.SyntaxTree) else root
    node.visit(lambda each: found.append(each) if each.kind == kind else None)
    return found


def text_of(node: Any) -> str:
    """Return a node's source on one line."""
    return " ".join(str(node).split())


def assigned_names(left: Any) -> list[Any]:
    """Return the token of each variable that the left side of an assignment sets."""
    if isinstance(left, syntax.ConcatenationExpressionSyntax):
        parts = (part for part in left.expressions if isinstance(part, syntax.SyntaxNode))
        return [name for part in parts for name in assigned_names(part)]
    if isinstance(left, syntax.ScopedNameSyntax):
        return assigned_names(left.right)
    return [left.identifier]
