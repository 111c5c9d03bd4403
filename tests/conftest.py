import os
from pathlib import Path

import pytest
from hypothesis import settings
from studies import EXTRAS, snakemake, write_study

from pressdrift.pipeline.runtime import use_caches

use_caches()
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    folder = os.environ.get("PRESSDRIFT_REFERENCE")
    if not folder:
        pytest.skip("PRESSDRIFT_REFERENCE does not name the folder of reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The folder of the generated study after a whole run, and what the run printed."""
    folder = write_study(tmp_path_factory.mktemp("finished"), **EXTRAS)
    (folder / "lexicons" / "employment.csv").write_text("year,value\n1950,27.5\n1965,31\n")
    return folder, snakemake(folder)
