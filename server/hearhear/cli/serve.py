"""`hearhear serve`"""

import sys
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from typing import Annotated
from urllib.parse import urlsplit

from typer import Context, Option

from hearhear.cli import network, options
from hearhear.errors import UserError

_LIMITS = "Limits that no room can loosen. Each holds for this data folder until it is given again"

WordsOnly = Annotated[
    bool | None,
    Option(
        help="Infer nothing from faces or voices.",
        show_default="off at first",
        rich_help_panel=_LIMITS,
    ),
]
Recording = Annotated[
    bool | None,
    Option(
        help="Let rooms record people who agree, and keep an import's media.",
        show_default="on at first",
        rich_help_panel=_LIMITS,
    ),
]
RetentionDays = Annotated[
    int | None,
    Option(
        min=0,
        max=36_500,
        help="The longest that a meeting is kept; 0 keeps nothing. Lowering it erases older ones.",
        show_default="30 at first",
        rich_help_panel=_LIMITS,
    ),
]
Rooms = Annotated[
    int | None,
    Option(
        min=1,
        help="The most rooms to listen to at once.",
        show_default="what this machine's speed allows",
        rich_help_panel="Many rooms",
    ),
]


def serve(
    context: Context,
    host: network.Host = None,
    port: options.Port = options.DEFAULT_PORT,
    data: options.Data = options.DEFAULT_DATA,
    browser: options.Browser = True,
    model: options.Model = None,
    language: options.Language = "en",
    recogniser: options.Recogniser = None,
    device: options.Device = "auto",
    words_only: WordsOnly = None,
    recording: Recording = None,
    retention_days: RetentionDays = None,
    lan: network.Lan = False,
    cert: network.Cert = None,
    key: network.Key = None,
    public_url: network.PublicUrl = None,
    media_host: network.MediaHost = None,
    media_ports: network.MediaPorts = None,
    public_address: network.PublicAddress = None,
    stun: network.Stun = None,
    turn: network.Turn = None,
    turn_secret: network.TurnSecret = "",
    rooms: Rooms = None,
    cluster: network.Cluster = None,
    cluster_token: network.ClusterToken = "",
    cores: network.Cores = None,
) -> None:
    """Run the server, and open the host's page."""
    if turn and not turn_secret:
        raise UserError("--turn needs the TURN server's secret. Set HEARHEAR_TURN_SECRET.")
    if key and not cert:
        raise UserError("--key needs its certificate. Give --cert too.")
    if cluster:
        cluster.check_token(cluster_token)
    if cores is not None and not cluster:
        raise UserError("--cores is for a cluster. Give --cluster too.")
    if rooms and cluster:
        raise UserError("A cluster holds what its cores allow. Give --cores in place of --rooms.")

    print("Starting the server and loading its models.", flush=True)

    import asyncio

    from hearhear.logs import log_as_json
    from hearhear.pipeline import Models
    from hearhear.rooms.admission import rooms_carried
    from hearhear.rooms.backend import Backend
    from hearhear.rtc.aiortc_hooks import check_hooks
    from hearhear.rtc.ice import MediaNetwork
    from hearhear.store.catalogue import Catalogue
    from hearhear.store.lock import locked
    from hearhear.web.access import Gate
    from hearhear.web.app import create_app
    from hearhear.web.certificate import Certificate, lan_address
    from hearhear.web.messages import Limits
    from hearhear.web.policy import Policy
    from hearhear.web.server import listen, open_page, serve_until_stopped, url_of, web_server
    from hearhear.web.tokens import ADMIN_TOKEN_VARIABLE, admin_token, new_token

    check_hooks()
    host, media_host = network.addresses(host, media_host, public_url, lan=lan)
    listener = listen(host, port)
    data = data.absolute()  # workers have their own working folders
    in_use = f"Another server is using {data}. Stop it, or give this one its own --data."
    context.with_resource(locked(data, in_use))
    catalogue = Catalogue(data)
    asked = {"words_only": words_only, "recording": recording, "retention_days": retention_days}
    given = {name: value for name, value in asked.items() if value is not None}
    limits = Limits(**catalogue.limits() | given)
    is_secure = bool(lan or cert)
    policy = Policy(
        public_url or url_of(listener, secure=is_secure, wildcard=lan_address()),
        limits,
        MediaNetwork.on(media_host, media_ports, public_address),
        stun or (),
        turn or (),
        turn_secret,
    )
    gate = Gate(catalogue, token := admin_token(data))
    certificate = Certificate(cert, key) if cert else None
    if lan and not cert:
        name = urlsplit(policy.url).hostname or ""
        certificate = Certificate.self_signed(data / "certificate.pem", name)
        print(f"Browsers will warn about its certificate, SHA-256 {certificate.fingerprint}")
    models = replace(Models.load(model, language, recogniser, device), words_only=limits.words_only)

    def announce() -> None:
        print(
            f"Limits: --retention-days {limits.retention_days} "
            f"--{'' if limits.recording else 'no-'}recording "
            f"--{'' if limits.words_only else 'no-'}words-only"
        )
        print(f"hearhear is ready at {policy.url}")
        if policy.reach != "computer" and not policy.url.startswith("https:"):
            print("Other devices give no microphone over plain HTTP. Add --lan, or --cert.")
        # Output that is not a terminal is probably a log, which must hold no secret.
        if sys.stdout.isatty():
            print(f"Sign in: {policy.link('', token).url}", flush=True)
        else:
            print(
                f"Sign in with {ADMIN_TOKEN_VARIABLE}, or else {data / 'admin-token'}.", flush=True
            )
        if browser:
            page = policy.url if is_secure or public_url else url_of(listener)
            open_page(f"{page}/#ticket={gate.new_ticket()}")

    async def run(starting: AbstractAsyncContextManager[Backend | None]) -> None:
        async with starting as backend:
            catalogue.set_limits(given)  # only now, so that a start which fails changes nothing
            app = create_app(models, catalogue, gate, policy, backend)
            announce()
            await serve_until_stopped(web_server(app, certificate), listener)

    if not cluster:
        print(models.device, flush=True)
        models.warm_up()
        policy = replace(policy, most_rooms=rooms or rooms_carried(models))
        print(f"Rooms at once: up to {policy.most_rooms}. `--rooms` changes that.")
        return asyncio.run(run(nullcontext()))

    from hearhear.rooms.cluster.backend import start_cluster
    from hearhear.rooms.cluster.worker import ModelChoice

    choice = ModelChoice.of(model, language, recogniser, device)
    print(f"Starting a cluster at {cluster}, and waiting for its first worker.", flush=True)
    log_as_json()
    return asyncio.run(
        run(start_cluster(cluster.host, cluster.port, cluster_token or new_token(), cores, choice))
    )
