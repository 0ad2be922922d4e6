"""`hearhear serve`"""

from typing import Annotated

from typer import Option

from hearhear.cli import options


def serve(
    host: Annotated[str, Option(help="The address for both pages and media.")] = "127.0.0.1",
    port: options.Port = options.DEFAULT_PORT,
    data: options.Data = options.DEFAULT_DATA,
    model: options.Model = None,
    language: options.Language = "en",
    recogniser: options.Recogniser = None,
) -> None:
    """Run the server."""
    import asyncio

    from hearhear.pipeline import Models
    from hearhear.web.app import create_app
    from hearhear.web.server import listen, local_url, serving
    from hearhear.web.tokens import admin_token

    listener = listen(host, port)
    token = admin_token(data)
    models = Models.load(model, language, recogniser)
    models.warm_up()

    async def run() -> None:
        async with serving(create_app(models, token), listener) as server:
            print(f"hearhear is ready at {local_url(listener)}", flush=True)
            await server

    asyncio.run(run())
