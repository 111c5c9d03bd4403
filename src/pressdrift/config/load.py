"""Reading a config file, with one line for each kind of mistake."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from pressdrift.config.study import Config
from pressdrift.errors import UserError

_NOTHING = {"", "~", "null", "Null", "NULL"}


class _Loader(yaml.SafeLoader):
    """Keeps scalars as typed, so that `no`, `on` and `null` in a word list stay words."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return node.value
        return super().construct_object(node, deep=True)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in keys[:position]:
                problem = f"the key '{key.value}' is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        mapping = super().construct_mapping(node, deep=True)
        for key, value in {key.value: value for key, value in node.value}.items():
            if isinstance(value, yaml.ScalarNode) and not value.style and value.value in _NOTHING:
                mapping[key] = None
        return mapping


def _read(path: Path) -> dict[str, Any]:
    try:
        given = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}; name a config with --configfile") from None
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        if mark is None:
            raise UserError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
        raise UserError(f"{path}, line {mark.line + 1}: {problem}; correct the YAML") from None
    if not isinstance(given, dict):
        raise UserError(f"{path}: a config is a set of `key: value` lines, starting with `name:`")
    return given


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = _merge(merged[key], value) if both else value
    return merged


def _describe(error: ValidationError) -> str:
    first = error.errors()[0]
    key = ".".join(str(part) for part in first["loc"])
    if first["type"] == "value_error":
        problem = str(first["ctx"]["error"])
    elif first["type"] == "missing":
        problem = "this is required; add it"
    elif first["type"] in ("model_type", "dict_type"):
        problem = f"write `key: value` entries here, not {first['input']!r:.60}"
    elif first["type"] in ("tuple_type", "too_long"):
        problem = f"write a list of two, [first, second], not {first['input']!r:.60}"
    else:
        problem = f"{first['msg'].replace('Input should', 'should')}, not {first['input']!r:.60}"
    return f"{key}: {problem}" if key else problem


def load_config(paths: Iterable[str | Path], overrides: Mapping[str, Any] | None = None) -> Config:
    """The study that the files describe. Later files, and then the overrides, win."""
    files = [Path(path) for path in paths]
    given: dict[str, Any] = {}
    for part in [*map(_read, files), overrides or {}]:
        given = _merge(given, part)
    try:
        return Config.model_validate(given)
    except ValidationError as error:
        raise UserError(f"{files[-1]}: {_describe(error)}") from None
