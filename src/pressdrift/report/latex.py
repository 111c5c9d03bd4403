"""The main tables as LaTeX. They need the packages booktabs and longtable."""

from pathlib import Path

from pressdrift.study import Study

_TABLES = {
    "corpus": "source start end documents tokens vocabulary",
    "findings": "analysis comparison target group event source other date estimate low high p q "
    "placebo_rank verdict",
    "trends": "comparison target source parameter mean sd hdi_low hdi_high ess r_hat n",
    "model_comparison": "comparison target model waic p_waic d_waic weight se d_se",
    "directions": "comparison source toward_first toward_second unchanged",
    "source_slopes": "comparison target kind name other mean sd hdi_low hdi_high",
    "top_traits": "group source start end rank trait score valence",
    "valence": "group source start end valence",
    "events": "event group source t df p cohens_d",
}
_WHOLE_NUMBERS = {"start", "end", "documents", "tokens", "vocabulary", "ess", "n", "rank", "df"}


def _probability(p: float) -> str:
    return "$<$0.001" if p < 0.001 else f"{p:.3f}"


def _decimal(value: float) -> str:
    """Three decimals, or more where that leaves under two significant digits."""
    decimals = 3 if value == 0 or abs(value) >= 0.01 else 4 if abs(value) >= 0.001 else 5
    return f"${value:.{decimals}f}$"


def write_latex(study: Study, folder: Path) -> None:
    for name in (name for name in _TABLES if name in study.tables):
        table = study.table(name)[_TABLES[name].split()]
        formats = {
            column: "{:.0f}"
            if column in _WHOLE_NUMBERS
            else _probability
            if column in ("p", "q")
            else _decimal
            for column in table.select_dtypes("number")
        }
        style = table.style.hide().format(formats, na_rep="", escape="latex")  # type: ignore[arg-type]
        style.format_index(escape="latex", axis=1).to_latex(
            folder / f"{name}.tex",
            environment="longtable",
            hrules=True,
            caption=name.replace("_", " ").capitalize(),
            label=f"tab:{name}",
            encoding="utf-8",
        )
