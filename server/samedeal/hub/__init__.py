"""The live races of this process. It owns none of them: its memory is a cache of their logs."""
