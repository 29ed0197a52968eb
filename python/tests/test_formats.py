"""What users have stored must still open."""

import shutil
from pathlib import Path

import tilewright as tw

SAMPLES = Path(__file__).parents[2] / "crates/cli/tests/formats"


def test_a_sharded_match_resumes(tmp_path):
    out = shutil.copytree(SAMPLES / "shards", tmp_path / "shards")
    stored = tw.stats(out)
    options = {"nodes": 1, "cluster": True, "shards": 2, "out": out}
    assert tw.match("blokus-duo", ["greedy", "random"], games=8, **options) == stored
    assert stored.games == 8
