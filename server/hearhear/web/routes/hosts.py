"""Signing in, and the admin's list of hosts."""

from asyncio import to_thread

from fastapi import APIRouter, Depends, HTTPException, Request

from hearhear.errors import UserError
from hearhear.store.tables import HostRow
from hearhear.web.messages import Account, Host, HostName, Link, NewHost, Ticket
from hearhear.web.routes.context import HostOrAdmin, Server, admin_only
from hearhear.web.tokens import hashed, new_token

router = APIRouter(prefix="/api", tags=["hosts"])
_ADMIN = [Depends(admin_only)]

MOST_HOSTS = 1000


@router.post("/sign-in")
async def sign_in(ticket: Ticket, server: Server, request: Request) -> Link:
    """Trade the ticket with which `serve` opened the browser for the admin token."""
    with server.throttle.checking(request, ticket.ticket):
        return server.policy.link("", server.gate.redeem(ticket.ticket))


@router.get("/account")
async def describe_account(host: HostOrAdmin, server: Server) -> Account:
    return Account(
        name=host.name if host else "Admin",
        admin=host is None,
        language=(await server.meetings.models(None)).language,
        reach=server.policy.reach,
        limits=server.policy.limits,
        disk_full=await to_thread(server.catalogue.is_disk_full),
    )


@router.get("/hosts", dependencies=_ADMIN)
def list_hosts(server: Server) -> list[Host]:
    return [Host.model_validate(row, from_attributes=True) for row in server.catalogue.hosts()]


@router.post("/hosts", dependencies=_ADMIN, status_code=201)
def add_host(new: HostName, server: Server) -> NewHost:
    """Add a host. Their token is given only this once."""
    token = new_token()
    with server.catalogue.transaction() as session:
        if session.query(HostRow).count() >= MOST_HOSTS:
            raise UserError(f"A server can have {MOST_HOSTS} hosts. Revoke one first.")
        session.add(row := HostRow(name=new.name, token_hash=hashed(token)))
    return NewHost(
        id=row.id, name=row.name, created=row.created, link=server.policy.link("", token)
    )


@router.delete("/hosts/{host_id}", dependencies=_ADMIN, status_code=204)
async def revoke_host(host_id: str, server: Server) -> None:
    """Revoke a host. Their rooms pass to the admin, with new links."""
    catalogue = server.catalogue

    def revoke() -> None:
        if not (host := catalogue.get(HostRow, host_id)):
            raise HTTPException(404, "There is no such host.")
        for room in catalogue.rooms(host.id):
            catalogue.change(room, invite_token=new_token(), facilitator_token=new_token())
        catalogue.erase(host)

    await to_thread(revoke)
    server.gate.note_revocation()
