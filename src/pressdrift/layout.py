"""Where a study's files lie under `results/<name>/`."""

from dataclasses import dataclass
from pathlib import Path

from pressdrift.files import safe_name


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def store(self) -> Path:
        return self.root / "store"

    @property
    def trained(self) -> Path:
        """Every model trained so far, real or control, in a folder named by its key."""
        return self.root / "trained"

    @property
    def models(self) -> Path:
        """The current real models under readable names: hard links into `trained`."""
        return self.root / "models"

    @property
    def work(self) -> Path:
        """Files between jobs. Deleting it costs no training."""
        return self.root / "work"

    @property
    def outdated(self) -> Path:
        """Results of an earlier config, until a run has replaced them all."""
        return self.root / "outdated"

    @property
    def plan(self) -> Path:
        return self.work / "plan.json"

    @property
    def vocabulary(self) -> Path:
        return self.work / "vocabulary.parquet"

    @property
    def net_bias(self) -> Path:
        return self.work / "net_bias.parquet"

    @property
    def manifest(self) -> Path:
        return self.root / "manifest.json"

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def passages(self) -> Path:
        return self.root / "passages.html"

    def table(self, name: str) -> Path:
        return self.root / "tables" / f"{name}.csv"

    def figures(self, kind: str) -> Path:
        return self.root / "figures" / kind

    def posteriors(self, kind: str) -> Path:
        return self.root / "posteriors" / kind

    def model(self, source: str, start: int, end: int) -> Path:
        return self.models / safe_name(source) / f"{start}-{end}.kv"

    def shard(self, key: str) -> Path:
        return self.work / "shards" / key

    def batch(self, key: str) -> Path:
        return self.work / "batches" / key

    def stamp(self, stage: str, key: str) -> Path:
        return self.work / "stamps" / stage / key

    def findings(self, stage: str) -> Path:
        return self.work / "findings" / f"{stage}.pickle"

    def log(self, name: str) -> Path:
        return self.root / "logs" / f"{name}.log"

    def benchmark(self, name: str) -> Path:
        return self.root / "benchmarks" / f"{name}.tsv"
