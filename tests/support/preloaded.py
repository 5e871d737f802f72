"""What the fork server does once, for all of its forks."""

import gc
from importlib import import_module

from jinja2 import BytecodeCache

from samedeal.features.registry import EXTENSIONS, FEATURES
from samedeal.features.reviews import reviewer
from samedeal.web.app import load_templates
from samedeal.web.rendering import compile_templates, templates


class CompiledTemplates(BytecodeCache):
    """Each app loads its templates anew, and finds their code here."""

    def __init__(self):
        self._code = {}

    def load_bytecode(self, bucket):
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self._code[bucket.key, bucket.checksum] = bucket.code


for module in ("samedeal.cli.serve", "tests.support.forks"):
    import_module(module)
templates.bytecode_cache = CompiledTemplates()
load_templates(FEATURES, EXTENSIONS)
compile_templates()
# Each result page asks for a review, and the solver spends all that it may on a hard deal.
reviewer.FIRST_PASS_S, reviewer.SECOND_PASS_S, reviewer.RACE_BUDGET_S = 0.02, 0.3, 2

# A collection writes to every object, so each fork would copy all of their memory.
gc.freeze()
