"""Quick matches: the queue, and rated races between strangers."""
