"""What is checked and told when a run starts, and when it ends."""

import sys
from pathlib import Path

from pressdrift.errors import UserError
from pressdrift.files import remove
from pressdrift.pipeline.estimate import describe_run
from pressdrift.pipeline.run import Run
from pressdrift.pipeline.runtime import user_errors
from pressdrift.scores.wordlists import check_labels


def _say(line: str) -> None:
    print(f"pressdrift: {line}", file=sys.stderr)


class Invocation:
    """One `snakemake` command. Cluster jobs load the Snakefile too, but ask for no target."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._asked: set[str] = set()

    def ask_for(self, stages: tuple[str, ...], cores: int) -> list[Path]:
        """A target's files. Catches mistakes before any job starts, and says what it will cost."""
        run = self._run
        with user_errors():
            if stages == ("audit",) and not run.config.corpus:
                raise UserError("audit: it counts words in text, and this study has only `vectors`")
            first_to_train = stages != ("audit",) and self._asked <= {"audit"}
            # The audit is where a user learns what is wrong with a label, so it runs regardless.
            if first_to_train:
                check_labels(run.config, run.lists)
            if not self._asked:
                run.key("report")
                run.checksums.save()
                run.notice_deleted_models()
            if first_to_train and (line := describe_run(run, cores)):
                _say(line)
            self._asked.update(stages)
            return run.wanted(*stages)

    def finish(self) -> None:
        run, layout = self._run, self._run.layout
        if run.is_current("report"):
            remove(layout.outdated)
        if self._asked == {"audit"}:
            _say(
                f"The audit is {layout.table('audit')}; start with {layout.table('audit_warnings')}"
            )
        elif run.is_current("report"):
            _say(f"The report is {layout.report.absolute()}")
        else:
            _say(f"The results are in {layout.root.absolute()}")
