"""Browser profiles that pass from one test to the next.

A tab that has loaded the site's scripts before loads a page for less than half the CPU. A new tab
does not, even in the same profile, since Chromium drops what it holds when a viewport is set.
"""

import re
from contextlib import suppress
from functools import partial

from playwright.async_api import Error

RACE_SOCKETS = re.compile(r"/ws\?")

_MOST_SPARE = 6
# Playwright's methods whose effects outlast a page, except `route`, which can be undone.
_LASTING = re.compile(
    r"add_(init|locator)_\w+|expose_\w+|grant_\w+|new_cdp_session|on|once|route_\w+"
    r"|set_(?!checked|content|input_files)\w+"
)
_FORGET = "() => { localStorage.clear(); sessionStorage.clear(); window.name = ''; }"


class Profile:
    """A context and its first tab. It is used again only if a test has left no mark on it."""

    def __init__(self, page, options, wired):
        self.page, self.context, self.options, self.wired = page, page.context, options, wired
        self.errors = []
        self._is_marked = False
        self.context.on("console", self._note_message)
        self.context.on("weberror", lambda event: self.errors.append(event.error.stack or "error"))
        self.context.on("page", self._mark)
        self.page.on("framenavigated", self._note_address)
        for target in (self.page, self.context, self.context.clock):
            for name in dir(target):
                if _LASTING.fullmatch(name) or (target is self.context.clock and name[0] != "_"):
                    setattr(target, name, partial(self._call, getattr(target, name)))

    async def wipe(self):
        """Whether it is now like a new one, but for its caches."""
        if self._is_marked:
            return False
        # The test may have closed the tab, or stopped the server.
        with suppress(Error):
            for each in (self.page, self.context):
                await each.unroute_all(behavior="ignoreErrors")
            # A page may write to its storage as it is left, so that is cleared from another.
            await self.page.goto("/healthz")
            await self.page.evaluate(_FORGET)
            await self.context.clear_cookies()
            await self.page.emulate_media(
                color_scheme=self.options.get("color_scheme", "light"),
                reduced_motion=self.options["reduced_motion"],
                forced_colors=self.options.get("forced_colors", "none"),
                media="null",
            )
            await self.page.mouse.move(0, 0)
            devtools = await type(self.context).new_cdp_session(self.context, self.page)
            await devtools.send("Page.resetNavigationHistory")
            await devtools.detach()
            return True
        return False

    def _call(self, method, *arguments, **options):
        # A socket's route stays for good, but the next test's route comes before it.
        if not (self.wired and arguments[:1] == (RACE_SOCKETS,)):
            self._mark()
        return method(*arguments, **options)

    def _note_message(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location.get('url')})")

    def _note_address(self, frame):
        """Another origin has a storage of its own."""
        if not frame.url.startswith((f"{self.options['base_url']}/", "about:")):
            self._mark()

    def _mark(self, *_):
        self._is_marked = True


class Spares:
    """The profiles that no test is using, the oldest first."""

    def __init__(self):
        self._profiles = []

    def take(self, options, wired):
        for profile in self._profiles:
            if (profile.options, profile.wired) == (options, wired):
                self._profiles.remove(profile)
                return profile
        return None

    async def keep(self, profile):
        if not await profile.wipe():
            await profile.context.close()
            return
        self._profiles.append(profile)
        if len(self._profiles) > _MOST_SPARE:
            await self._profiles.pop(0).context.close()
