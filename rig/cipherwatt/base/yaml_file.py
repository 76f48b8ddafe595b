"""The YAML files that people write by hand: benches, platforms and radios."""

import re
from pathlib import Path
from typing import Any

import yaml

from cipherwatt.base.errors import InputError
from cipherwatt.base.text_files import read_text

_MOST_CHARACTERS = 200_000
_MOST_VALUES = 100_000
_DEEPEST = 30
_INT, _FLOAT = "tag:yaml.org,2002:int", "tag:yaml.org,2002:float"


def read_mapping(path: Path) -> dict[str, Any]:
    if len(text := read_text(path)) > _MOST_CHARACTERS:
        raise InputError(f"{path}: over {_MOST_CHARACTERS:,} characters. Is it the right file?")
    try:
        keys = yaml.load(text, _StrictLoader)
    except RecursionError:
        raise InputError(f"{path}: nested over {_DEEPEST} levels deep") from None
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{path}{line}: not YAML: {getattr(error, 'problem', error)}") from None
    if not isinstance(keys, dict):
        raise InputError(f"{path}: expected lines of `key: value`")
    return keys


class _StrictLoader(yaml.SafeLoader):
    def construct_document(self, node: yaml.Node) -> Any:
        _count_values(node)
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Refuses a key that appears twice, which would otherwise replace the first in silence."""
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} appears twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def construct_number(self, node: yaml.ScalarNode) -> object:
        """As in YAML 1.2: to PyYAML, `032` is octal and `1:30` is in base 60."""
        if ":" in node.value:
            return node.value
        if node.tag == _FLOAT:
            return self.construct_yaml_float(node)
        digits = node.value.replace("_", "")
        return int(digits, 10 if digits.lstrip("+-").isdigit() else 0)


_StrictLoader.add_implicit_resolver(_INT, re.compile(r"[-+]?0[0-9_]+$"), "-+0")
_StrictLoader.add_constructor(_INT, _StrictLoader.construct_number)
_StrictLoader.add_constructor(_FLOAT, _StrictLoader.construct_number)


def _count_values(node: yaml.Node, depth: int = 0) -> int:
    """With each alias written out, as whatever checks or stores the file will see it."""
    if depth > _DEEPEST:
        raise RecursionError
    total = 1
    for entry in node.value if isinstance(node, yaml.CollectionNode) else ():
        for child in entry if isinstance(entry, tuple) else [entry]:
            if (total := total + _count_values(child, depth + 1)) > _MOST_VALUES:
                raise ValueError(f"its aliases make over {_MOST_VALUES:,} values")
    return total
