"""The check that the `train` extra is installed."""

from importlib.util import find_spec

from hearhear.errors import UserError


def require(purpose: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise UserError(
            f"{purpose} needs {' and '.join(missing)}. Install hearhear with its train extra: "
            "in a checkout, `scripts/install train` or `uv sync --extra train`."
        )
