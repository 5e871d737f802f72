"""A whole installation as one file, which depends on neither Redis's version nor its topology."""
