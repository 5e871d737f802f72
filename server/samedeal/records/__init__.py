"""A finished race or tournament as a signed file, and how anybody checks one. Pure.

Input that cannot be judged raises `Refusal`. Input that breaks a rule gets a verdict.
"""
