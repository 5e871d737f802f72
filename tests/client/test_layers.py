"""The linters refuse an import that points the wrong way."""

import json
import shutil
import subprocess

from tests.client.node import WEB

CLIENT = WEB.parent
TOOLS = CLIENT / "node_modules" / ".bin"
FORBIDDEN = {
    "lib/upward.js": 'import "../net/session.js";',
    "components/dynamic.js": 'import("../screens/play/index.js");',
    "board/types.js": '/** @import { Feature } from "../components/hooks.js" */',
    "screens/play/sibling.js": 'export * from "../lobby/index.js";',
    "screens/play/private.js": 'import "../../board/render/layout.js";',
    "screens/result/feature.js": 'import "../../features/daily.js";',
    "features/sibling.js": 'import "./daily.js";',
    "board/render/input.js": 'import "../input/drag.js";',
    "net/helper.js": 'import "../lib/dom.js";',
    "net/dom.js": "document.title;",
    "rules/timer.js": "setTimeout(() => {});",
}
ALLOWED = {
    "screens/play/board.js": 'import "../../board/index.js";',
    "net/timer.js": "setTimeout(() => {});",
}


def write(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def test_eslint_refuses_each_forbidden_import_and_the_dom(tmp_path):
    web = tmp_path.resolve() / "web"
    write(web, FORBIDDEN | ALLOWED)
    config = CLIENT / "eslint.config.js"
    done = run(TOOLS / "eslint", "--config", config, "--format", "json", "web", cwd=tmp_path)
    refused = {file["filePath"] for file in json.loads(done.stdout) if file["errorCount"]}
    assert refused == {str(web / name) for name in FORBIDDEN}


def test_biome_refuses_a_cycle(tmp_path):
    shutil.copy(CLIENT.parent / ".biome.json", tmp_path)
    write(tmp_path / "client", {"a.js": 'import "./b.js";\n', "b.js": 'import "./a.js";\n'})
    done = run(
        TOOLS / "biome", "lint", "--vcs-enabled=false", "--config-path=.biome.json", cwd=tmp_path
    )
    assert done.returncode
    assert "noImportCycles" in done.stderr
