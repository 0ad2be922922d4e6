"""`hearhear demo`"""

from hearhear.cli import options


def demo(
    port: options.Port = options.DEFAULT_PORT,
    browser: options.Browser = True,
    device: options.Device = "auto",
) -> None:
    """Watch a scripted meeting in synthetic voices being analysed live, and join in."""
    print("Starting the demo and loading its models.", flush=True)

    import asyncio
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from hearhear import shipped
    from hearhear.errors import UserError
    from hearhear.feeder.client import new_room
    from hearhear.feeder.demo_chair import follow_agenda, take_vote
    from hearhear.pipeline import Models
    from hearhear.rtc.aiortc_hooks import check_hooks
    from hearhear.rtc.sender import encode
    from hearhear.sources.folder import find_people
    from hearhear.store.catalogue import Catalogue
    from hearhear.web.access import Gate
    from hearhear.web.app import create_app
    from hearhear.web.messages import Limits, RoomSettings
    from hearhear.web.policy import Policy
    from hearhear.web.server import listen, open_page, serve_until_stopped, url_of, web_server
    from hearhear.web.tokens import new_token

    check_hooks()
    listener = listen("127.0.0.1", port)
    models = Models.load(device=device)
    models.warm_up()
    print("Preparing the script's voices.", flush=True)
    recording = {person.name: encode(person) for person in find_people(shipped.folder("demo"))}
    policy = Policy(url_of(listener), Limits(retention_days=1))
    token = new_token()

    async def play() -> None:
        settings = RoomSettings(name="Demo: a script in synthetic voices", recording=True)
        async with new_room(policy.url, token, settings) as feeder:
            print("Playing a script in synthetic voices. Its indicators are computed live.")
            print(f"Dashboard: {feeder.room.facilitator.url}")
            print(f"Display:   {feeder.room.display.url}")
            print(f"Join in:   {feeder.room.invite.url}", flush=True)
            if browser:
                open_page(feeder.room.facilitator.url)
            async with asyncio.TaskGroup() as group:
                group.create_task(follow_agenda(feeder))
                await feeder.play(recording)
            await take_vote(feeder)
        print("The script is over. Press End on the dashboard to review it and sign its minutes.")
        print("Ctrl-C stops the demo, and deletes all that it has stored.", flush=True)

    async def run(catalogue: Catalogue) -> None:
        server = web_server(create_app(models, catalogue, Gate(catalogue, token), policy))

        async def play_until_stopped() -> None:
            try:
                await play()
            except* UserError:
                # After Ctrl-C, the script can find the port closed before it is cancelled.
                if not server.should_exit:
                    raise

        async with asyncio.TaskGroup() as group:
            player = group.create_task(play_until_stopped())
            await serve_until_stopped(server, listener)
            player.cancel()

    with TemporaryDirectory(prefix="hearhear-demo-") as data:
        asyncio.run(run(Catalogue(Path(data))))
