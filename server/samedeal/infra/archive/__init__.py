"""Old logs, kept outside Redis: in a folder or in an S3-compatible store."""
