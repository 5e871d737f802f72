"""Chromium, pages that keep a list of what went wrong in them, and axe-core."""

import re
import shutil
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

from playwright.async_api import async_playwright, expect

from tests.browser.profiles import Profile

AXE = Path(__file__).parents[2] / "client" / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE_MS = 30_000

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}

# It leads to the loopback address like 127.0.0.1, but a browser takes it for plain HTTP on a LAN.
INSECURE_HOST = "cards.test"

# The headless shell opens no window for each profile, which saves a third of the CPU.
_CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# The first two lines start processes for each profile that no test uses. Naming any feature
# replaces Playwright's own list, so the rest repeats what matters of that.
_UNWANTED_FEATURES = """
    SpareRendererForSitePerProcess InitialWebUI PreloadTopChromeWebUI
    WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup
    AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay
    MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
    ThirdPartyStoragePartitioning Translate
"""
# Fewer processes, and no optimising compiler for pages that live for seconds: a quarter less CPU.
_THRIFTY = (
    "--enable-features=NetworkServiceInProcess2,FastMemoryCacheWithDevTools",
    "--in-process-gpu",
    "--disable-gpu",
    "--js-flags=--single-threaded-gc --max-opt=1",
)
_REPORT_CSP = """addEventListener("securitypolicyviolation", (event) =>
  console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`))"""
_RUN_AXE = """async (only) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, ...only });
  return violations.flatMap(({ id, impact, nodes }) => nodes.map((node) =>
    ({ impact, text: `${id} at ${node.target}: ${node.failureSummary}` })));
}"""

expect.set_options(timeout=PATIENCE_MS)


@asynccontextmanager
async def chromium(thrifty=False):
    """The Chromium on PATH, or else the one that Playwright has installed."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, _CHROMIUMS)), None),
            args=[
                f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1",
                "--no-proxy-server",
                *(_THRIFTY if thrifty else ()),
                f"--disable-features={','.join(_UNWANTED_FEATURES.split())}",
            ],
        )
        try:
            yield browser
        finally:
            await browser.close()


class Visitors:
    """Opens pages, each in a browser profile of its own, and collects their console errors."""

    def __init__(self, browser, base_url, spares=None):
        self._browser = browser
        self._base_url = base_url
        self._spares = spares
        self._profiles = []
        self._errors = []
        self._expected = []

    async def __call__(self, path=None, *, token=None, wired=False, **options):
        """A page at `path`, as the player who holds `token`. `options` are Playwright's.

        A page that is `wired` must be given a `Wire`.
        """
        defaults = {**DESKTOP, "base_url": self._base_url, "reduced_motion": "reduce"}
        options = defaults | options
        spare = self._spares and self._spares.take(options, wired)
        profile = spare or await self._new_profile(options, wired)
        profile.errors = self._errors
        self._profiles.append(profile)
        if token:
            cookie = {"name": "samedeal", "value": token, "httpOnly": True}
            await profile.context.add_cookies([{**cookie, "url": options["base_url"]}])
        if path is not None:
            await profile.page.goto(path)
        return profile.page

    def allow(self, pattern):
        """Let pass the errors that match, such as the 404 that a test asks for."""
        self._expected.append(pattern)

    async def close(self):
        """The errors that nobody expected."""
        expected = self._expected
        errors = [text for text in self._errors if not any(re.search(e, text) for e in expected)]
        for profile in self._profiles:
            if self._spares and profile.options["base_url"] == self._base_url:
                await self._spares.keep(profile)
            else:
                await profile.context.close()
        return errors

    async def _new_profile(self, options, wired):
        context = await self._browser.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        await context.add_init_script(_REPORT_CSP)
        return Profile(await context.new_page(), options, wired)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def my_table(page):
    return page.locator('[data-table="mine"]')


async def assert_accessible(page, themes=("light", "dark"), ignore=("minor", "moderate")):
    """axe-core finds nothing serious on the page as it stands, in each of the themes."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(_axe_source())
    for theme in themes:
        await page.emulate_media(color_scheme=theme)
        # A theme changes nothing but colours.
        only = {} if theme == themes[0] else {"runOnly": ["color-contrast", "link-in-text-block"]}
        violations = await page.evaluate(_RUN_AXE, only)
        found = [each["text"] for each in violations if each["impact"] not in ignore]
        assert not found, f"{page.url}, {theme}:\n" + "\n".join(found)


async def assert_fits_width(page):
    """A phone widens its layout to hold what overflows, so compare with the device."""
    width = await page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], page.url


@cache
def _axe_source():
    return AXE.read_text(encoding="utf-8") + ";null"
