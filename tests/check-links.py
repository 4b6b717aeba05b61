#!/usr/bin/env python3
"""Print each link of the manual in FOLDER that leads nowhere. FOLDER may be an installed one."""

import re
import sys
from pathlib import Path

LINK = re.compile(r"""(?:\]\(|src="|href=")([\w./-]*)#?([\w-]*)[)"]""")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def broken_links(folder):
    for page in [folder / "README.md", folder / "CHANGELOG.md", *folder.glob("docs/*.md")]:
        for path, anchor in LINK.findall(page.read_text()):
            target = page.parent / (path or page.name)
            if not target.is_file() or (anchor and anchor not in anchors(target)):
                yield f"{page}: {path}#{anchor}\n"


broken = list(broken_links(Path(sys.argv[1])))
sys.stdout.writelines(broken)
sys.exit(bool(broken))
