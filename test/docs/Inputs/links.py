"""Names the manual's broken links, and the pages that the README has no link to."""

import re
import sys
from pathlib import Path


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """The anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """Each link within the repository, as its text, its file and its anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


root = Path(sys.argv[1]).resolve()
readme = root / "README.md"
pages = sorted(root.glob("docs/**/*.md"))
faults = [
    f"{page}: nothing is at {link}"
    for page in [readme, *pages]
    for link, target, anchor in links(page)
    if not target.exists() or (anchor and anchor not in anchors(target))
]
indexed = {target for _, target, _ in links(readme)}
faults += [f"{readme}: no link leads to {page}" for page in pages if page not in indexed]
sys.exit("\n".join(faults) or 0)
