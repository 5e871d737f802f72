"""The keys of the public listing that a room updates as people enter and leave a lobby."""

# The listed races that are not over. Only for these is attendance recorded.
LISTED = "listed"
# Until when each listed lobby has somebody in it. One that nobody has opened yet has no entry.
ATTENDED_UNTIL = "viewers:lobbies"
# A lobby stays listed for this long after its last socket has closed, so a reload does not hide it.
LINGER_MS = 3000
