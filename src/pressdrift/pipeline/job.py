"""One job: a rule's named inputs and settings in, one call, and its named outputs out."""

import gc
import logging
import multiprocessing
import pkgutil
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from pressdrift.files import atomic_write, read_json, write_json
from pressdrift.layout import Layout
from pressdrift.pipeline import lock
from pressdrift.pipeline.launch import Job
from pressdrift.pipeline.monitor import MessageFile
from pressdrift.pipeline.runtime import use_caches, use_one_thread, user_errors
from pressdrift.progress import console


def _load(hint: Any, value: Any, layout: Layout, has_models: bool) -> Any:
    """An input file or a setting, as the type that the function asks for."""
    import pandas as pd

    from pressdrift.kept import Kept
    from pressdrift.lexicons.wordlists import WordLists
    from pressdrift.pipeline.train import open_catalogue
    from pressdrift.tables import read_parquet
    from pressdrift.tokens.store import TokenStore
    from pressdrift.training.catalogue import Catalogue

    if hint in (pd.DataFrame, pd.DataFrame | None):
        return read_parquet(Path(value)) if value else None
    if hint is Catalogue:
        return open_catalogue(Path(value), layout)
    if hint is TokenStore:
        return TokenStore(layout.store)
    if hint is WordLists:
        lists = WordLists.from_json(value)
        return lists.expanded(lambda: read_parquet(layout.vocabulary)) if has_models else lists
    return value if hint in (Layout, Kept) else TypeAdapter(hint).validate_python(value)


def _save(name: str, value: Any, outputs: Mapping[str, Path]) -> None:
    from pressdrift.tables import read_table, write_parquet, write_table

    if csv := outputs.get(f"{name}_csv"):
        # Later jobs get the table as rounded for users, so they can check every number.
        write_table(value, csv)
        value = read_table(csv)
    if outputs[name].suffix == ".parquet":
        write_parquet(value, outputs[name])
    else:
        write_json(outputs[name], value)


def _state(job: Job, settings: dict[str, Any]) -> list[Any]:
    """All that a job is given but its lists. A file counts by its time, as for Snakemake."""
    files = (paths for name, paths in job.inputs.items() if name != "settings")
    paths = chain.from_iterable([f] if isinstance(f, str) else f for f in files)
    return [settings | {"lists": None}, [Path(path).stat().st_mtime_ns for path in paths]]


def _call(name: str, given: dict[str, Any], outputs: dict[str, Path], layout: Layout) -> None:
    from pressdrift.kept import Kept

    function = pkgutil.resolve_name(f"pressdrift.{name}")
    given["kept"] = kept = Kept(layout.work / "kept" / function.__name__, given["forced_at"])
    gc.freeze()
    gc.enable()
    with ExitStack() as stack:
        for key, path in outputs.items():
            folder = None if path.suffix else stack.enter_context(atomic_write(path, folder=True))
            given.setdefault(key, folder or path)
        hints = {key: hint for key, hint in get_type_hints(function).items() if key != "return"}
        arguments = {k: _load(hints[k], given[k], layout, "models" in given) for k in hints}
        if {"models", "lists"} <= arguments.keys():
            from pressdrift.training.adjustments import with_phrases

            models = replace(arguments["models"], work=layout.work, job=function.__name__)
            arguments["models"] = with_phrases(models, arguments["lists"].words)
        if "figures" in outputs:
            from pressdrift.analyses.names import draw_named
            from pressdrift.plotting import Look

            look = TypeAdapter(Look).validate_python(given.get("look") or [{"dpi": given["dpi"]}])
            function = partial(draw_named, function, look.figures.names)
        if given.get("in_parts"):
            from pressdrift.analyses.parts import analyse_changed

            function = partial(analyse_changed, function, kept, given["state"])
        result: Any
        if len(given.get("languages", ())) > 1 and given.get("by_language", "lists" in hints):
            from pressdrift.analyses.languages import analyse_each, draw_each

            each = draw_each if "figures" in outputs else analyse_each
            result = each(function, arguments, given["languages"])
        else:
            result = function(**arguments)
        if "figures" in outputs:
            from pressdrift.rendering import save_all

            archive = layout.work / "drawn" / f"{outputs['figures'].name}.zip"
            save_all(result, given["figures"], look, given["cores"], archive, given["forced_at"])
        else:
            for key, value in (result or {}).items():
                _save(key, value, outputs)
    kept.drop_unused()


def run_job(job: Job) -> None:
    """Call the `function` that the rule's params name.

    Its parameters are filled by name from the rule's inputs, settings, params, wildcards and
    outputs, and `cores`, `layout` and `kept`.
    It returns tables or JSON by output name, or drawings.
    One that takes `lists` runs once for each language, unless `params.by_language` says otherwise.
    """
    # What imports make is never garbage, and searching it takes a fifth of a short job's time.
    gc.disable()
    lock.join()
    use_caches()
    use_one_thread()
    if multiprocessing.get_start_method() == "forkserver":
        multiprocessing.set_start_method("fork", force=True)  # A job's workers need no imports.
    logging.basicConfig(filename=job.log, encoding="utf-8", format="%(asctime)s %(message)s")
    logging.raiseExceptions = False  # A log on a full disk is not worth a traceback per line.
    logging.captureWarnings(True)
    logging.getLogger("pressdrift").setLevel(logging.INFO)
    settings = read_json(Path(str(job.inputs["settings"])))
    layout = Layout(Path(settings["results"]))
    console.addHandler(MessageFile(layout.messages, job.rule, job.given["seconds"]))
    given = {"layout": layout, "forced_at": settings["forced_at"]}
    given |= job.given | settings["values"] | job.inputs
    if given.get("in_parts"):
        given["state"] = _state(job, settings["values"])
    try:
        with user_errors():
            _call(given["function"], given, job.outputs, layout)
    except Exception as error:
        console.exception("error: %s failed (%.200r); see %s", job.rule, error, job.log)
        raise
    console.info("Done", extra={"share": 1})
