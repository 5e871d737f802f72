"""A site for members only, and ways to get into it."""

from samedeal.features.members.invitations import Invitations
from samedeal.features.members.wire import NewInvitation


async def invite(store, by=None, origin="", **terms):
    return await Invitations(store.database, store.clock).make(NewInvitation(**terms), by, origin)


async def member(api, store, name="Ann"):
    return await api.player(name, invitation=(await invite(store)).code)


def refused(answer):
    return answer.status_code, answer.json()["error"]["reason"]
