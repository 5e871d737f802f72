"""The live races of this process, their sockets and their deadlines."""
