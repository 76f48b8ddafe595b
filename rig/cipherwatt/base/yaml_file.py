"""The YAML files that people write by hand: benches, platforms and radios."""

from pathlib import Path
from typing import Any

import yaml

from cipherwatt.base.errors import InputError
from cipherwatt.base.text_files import read_text


def read_mapping(path: Path) -> dict[str, Any]:
    try:
        keys = yaml.load(read_text(path), _StrictLoader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{path}{line}: not YAML: {getattr(error, 'problem', error)}") from None
    if not isinstance(keys, dict):
        raise InputError(f"{path}: expected lines of `key: value`")
    return keys


class _StrictLoader(yaml.SafeLoader):
    """Refuses a key that appears twice, which would otherwise replace the first in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} appears twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)
