"""The manual's Python runs as it is written."""

import re

import pytest
from support import ROOT, TIMEOUT, running_python


@pytest.mark.parametrize("page", ["python.md", "learning.md"])
def test_a_pages_code_runs(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    with running_python("\n".join(blocks)) as program:
        printed, errors = program.communicate(timeout=TIMEOUT)
    assert program.returncode == 0 and printed, errors
