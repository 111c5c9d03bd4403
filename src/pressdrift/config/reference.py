"""The config reference, from the schema: `python -m pressdrift.config.reference`."""

import json
from collections.abc import Iterator
from typing import Any

from pressdrift.config.study import Config
from pressdrift.config.text import PRESETS

_INTRODUCTION = """\
# Config reference

<!-- Generated: python -m pressdrift.config.reference > docs/config.md -->

One YAML file describes one study. Relative paths start at the working directory, and an unknown key
is an error. `config/config.yaml` and `config/examples/` are complete studies.

A **lexicon** is a path, a list of words, a mapping with `path` and options, or a list of those;
or a mapping from languages to any of these.
[Inputs](inputs.md) has an example of each kind of corpus and lexicon.

| To get | Give |
|---|---|
| Bias, trends, slopes across sources | `comparisons`, `targets` |
| Top traits and their valence | `comparisons`, `traits` |
| Correlation matrices | `traits`, fine periods |
| WEAT series | `attributes`, fine periods |
| Steps at events | `events`, and `targets` or the same |
| Gaps between sources | `comparisons`, `targets`, two sources |
"""
_TITLES = {
    "Config": "Top level",
    "LexiconPart": "A lexicon's options",
    "LexiconFile": "A lexicon's `norms`",
}


def _sections(schema: Any) -> Iterator[str]:
    """The names of the sections that a field's schema refers to."""
    if isinstance(schema, dict) and "$ref" in schema:
        yield schema["$ref"].rpartition("/")[2]
    elif isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from _sections(part)


def _row(key: str, field: dict[str, Any], required: bool) -> str:
    default = field.get("default")
    shown = "" if default in (None, "") or isinstance(default, dict) else f"`{json.dumps(default)}`"
    meaning = " ".join(field["description"].split()).replace("|", r"\|")
    options = [option for part in field.get("anyOf", [field]) for option in part.get("enum", [])]
    if not all(f"`{option}`" in meaning for option in options):
        meaning += f" One of {', '.join(f'`{option}`' for option in options)}."
    return f"| `{key}` | {'required' if required else shown.replace(chr(34), '')} | {meaning} |"


def reference_page() -> str:
    schema = Config.model_json_schema()
    definitions = schema["$defs"] | {"Config": schema}
    lines, paths = [_INTRODUCTION], {"Config": ""}
    queue = ["Config"]
    while queue:
        section = definitions[name := queue.pop(0)]
        title = _TITLES.get(name, f"`{paths[name]}`")
        if name == "LexiconFile":
            lines += [
                f"## {title}\n\nAll the options above, except `words`, `norms` and `language`.\n"
            ]
            continue
        lines += [f"## {title}\n\n| Key | Default | Meaning |\n|---|---|---|"]
        inner = []
        for key, field in section["properties"].items():
            lines.append(_row(key, field, key in section.get("required", ())))
            for other in (other for other in _sections(field) if other not in paths):
                entry = ".<name>" if "additionalProperties" in field else ""
                paths[other] = f"{paths[name]}.{key}{entry}".lstrip(".")
                inner.append(other)
        queue[:0] = inner
        lines.append("")
    lines.append("## Presets\n\n| Preset | Section | Sets |\n|---|---|---|")
    for preset, sections in PRESETS.items():
        for name, values in sections.items():
            settings = json.dumps(values).replace('"', "")[1:-1]
            lines.append(f"| `{preset}` | `{name}` | `{settings}` |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(reference_page(), end="")
