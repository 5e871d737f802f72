"""The server's own racers, and hints."""
