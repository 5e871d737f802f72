"""The type of every request, answer and message. Pure; `schemas/` is generated from it.

No type here has a field that could hold a face-down card, `Reveal` aside.
"""
