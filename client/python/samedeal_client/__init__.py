"""An asyncio client for Samedeal servers."""
