import re
from pathlib import Path


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    monkeypatch.chdir(tmp_path)
    examples, names = re.findall(r"```python\n(.*?)```", page, re.DOTALL), {}
    assert len(examples) > 3
    for example in examples:
        exec(example, names)
