"""`hearhear demo`"""

from hearhear.cli import options


def demo(port: options.Port = options.DEFAULT_PORT, browser: options.Browser = True) -> None:
    """Watch a scripted meeting in synthetic voices being analysed live, and join in."""
    import asyncio
    import webbrowser

    from hearhear import shipped
    from hearhear.live.sender import encode
    from hearhear.pipeline import Models
    from hearhear.sources.folder import find_people
    from hearhear.web.app import create_app
    from hearhear.web.feed import new_room
    from hearhear.web.server import listen, local_url, serving
    from hearhear.web.tokens import new_token

    listener = listen("127.0.0.1", port)
    url, token = local_url(listener), new_token()
    models = Models.load()
    models.warm_up()
    recording = {person.name: encode(person) for person in find_people(shipped.folder("demo"))}

    async def play() -> None:
        async with new_room(url, token, "Demo (a script in synthetic voices)") as room:
            dashboard = url + room.links.dashboard_path
            print(
                "Playing a scripted meeting in synthetic voices. Its indicators are computed live."
            )
            print(f"Dashboard: {dashboard}\nJoin in:   {url}{room.links.invite_path}", flush=True)
            if browser:
                await asyncio.to_thread(webbrowser.open, dashboard)
            await room.play(recording)
        print("The script is over. The room stays open until you press Ctrl-C.", flush=True)

    async def run() -> None:
        async with (
            serving(create_app(models, token), listener) as server,
            asyncio.TaskGroup() as group,
        ):
            player = group.create_task(play())
            await server
            player.cancel()

    asyncio.run(run())
