"""JSON Schemas read off the types of the replies, so that the two cannot drift apart."""

import inspect
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

Schema = dict[str, Any]

_PLAIN = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def schema_of(kind: Any, named: dict[str, Schema]) -> Schema:
    """Each TypedDict met on the way is put in `named`, and referred to."""
    origin, arguments = get_origin(kind), get_args(kind)
    if is_typeddict(kind):
        if kind.__name__ not in named:
            # The name is taken first, since a type may hold itself.
            named[kind.__name__] = {}
            named[kind.__name__] = _object(kind, named)
        return {"$ref": f"#/components/schemas/{kind.__name__}"}
    if origin in (Union, UnionType):
        return {"anyOf": [schema_of(each, named) for each in arguments]}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is list:
        return {"type": "array", "items": schema_of(arguments[0], named)}
    if origin is dict:
        return {"type": "object", "additionalProperties": schema_of(arguments[1], named)}
    return {"type": _PLAIN[kind]}


def _object(kind: Any, named: dict[str, Schema]) -> Schema:
    keys = get_type_hints(kind)
    return {
        "type": "object",
        **({"description": inspect.cleandoc(kind.__doc__)} if kind.__doc__ else {}),
        "properties": {key: schema_of(value, named) for key, value in keys.items()},
        "required": [key for key in keys if key in kind.__required_keys__],
    }
