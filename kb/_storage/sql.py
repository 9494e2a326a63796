"""A list of any length as one parameter."""

import json
from collections.abc import Iterable

ANY_OF = "in (select value from json_each(?1))"


def array(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))
