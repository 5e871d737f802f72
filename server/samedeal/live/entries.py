"""How a race's events are stored."""

from samedeal.infra.event_log import EventCodec
from samedeal.race import events
from samedeal.race.events import Event
from samedeal.race.versions import require_playable

# An array starts with its type's place in this list, so types are only ever added last.
TYPES: tuple[type[Event], ...] = (
    events.Created,
    events.Dealt,
    events.Joined,
    events.Left,
    events.Readied,
    events.Countdown,
    events.Started,
    events.Moved,
    events.Undone,
    events.SentHome,
    events.Stopped,
    events.Hinted,
    events.Interrupted,
    events.Finished,
    events.Cancelled,
    events.TimedOut,
    events.Declined,
    events.Opened,
    events.Extended,
    events.Removed,
    events.Readmitted,
    events.Locked,
    events.Resized,
    events.HostChanged,
    events.Warned,
    events.Dismissed,
    events.IdledOut,
)
CODEC = EventCodec(TYPES, check_first=require_playable)
encode, decode = CODEC.encode, CODEC.decode
