"""Placing vectors trained elsewhere among the study's periods."""

from collections.abc import Iterator, Mapping

from pressdrift.config.study import Design
from pressdrift.errors import UserError
from pressdrift.inputs.vector_files import VectorFile
from pressdrift.periods import Period, periods_of
from pressdrift.training.catalogue import COARSE, FINE, REAL, PlannedModel


def plan_imports(config: Design, files: Mapping[str, VectorFile]) -> Iterator[PlannedModel]:
    """An entry for each file (by key) within the years, at each resolution that it fits."""
    lengths = {COARSE: config.periods.coarse.in_months}
    if config.periods.fine:
        lengths[FINE] = config.periods.fine.in_months
    first, last = config.years
    taken: dict[tuple[str, Period], VectorFile] = {}
    for key, file in sorted(files.items(), key=lambda item: (item[1].source, item[1].start)):
        if not first <= file.start <= last:
            continue
        end = file.end or file.start + lengths[COARSE] // 12 - 1
        period = Period.of_years(file.start, min(end, last))
        fits = [name for name, n in lengths.items() if period in periods_of(config.years, n)]
        if not fits:
            raise UserError(
                f"{file.files[0]}: {period.file_name} is not one of the study's periods; "
                "set `years` and `periods` to match the vectors"
            )
        if (other := taken.setdefault((file.source, period), file)) is not file:
            raise UserError(
                f"{file.files[0]}: {other.files[0]} has the same source and years; give each a "
                "`source` of its own"
            )
        yield from (PlannedModel(name, REAL, file.source, *period, key) for name in fits)
    if not taken:
        raise UserError(f"vectors: no file lies within {first}-{last}; check `years`")
