"""Code from the manual, so that tests run what readers copy."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def example(page, language):
    """The page's one block in this language."""
    text = (DOCS / page).read_text()
    (code,) = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return code
