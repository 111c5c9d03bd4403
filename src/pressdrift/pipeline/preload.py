"""Importing this module loads what most jobs need. It starts no thread, so that it can fork."""

import gc
import os
from importlib import import_module

from pressdrift.pipeline.runtime import use_caches, use_one_thread


def _load() -> None:
    use_caches()
    use_one_thread()
    os.environ.setdefault("JE_ARROW_MALLOC_CONF", "background_thread:false")
    # Arrow's own allocator would hold on to about 40 MB in each job.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # What imports make is never garbage, and searching it takes a fifth of their time.
    gc.disable()
    from numba.core.registry import cpu_target

    from pressdrift.fonts import register_fonts

    for name in ("pipeline.job", "pipeline.train", "pipeline.prepare", "rendering", "study"):
        import_module(f"pressdrift.{name}")
    import_module("matplotlib.backends.backend_pdf")
    cpu_target.target_context.refresh()
    register_fonts(None)
    gc.freeze()
    gc.enable()


_load()
