"""Draws the PNG icons from icon.svg: `python -m tests.browser.icons`."""

import asyncio

from samedeal.web.assets import STATIC
from tests.browser.support import chromium

ICONS = STATIC / "icons"

# A launcher may crop an icon to the circle in its middle 80%.
PAGE = """<body style="margin: 0; padding: 16vw; background: #1d5c56; line-height: 0">{svg}"""


async def main():
    async with chromium() as browser:
        for size in (192, 512):
            page = await browser.new_page(viewport={"width": size, "height": size})
            await page.set_content(PAGE.format(svg=(ICONS / "icon.svg").read_text()))
            await page.screenshot(path=ICONS / f"icon-{size}.png")


if __name__ == "__main__":
    asyncio.run(main())
