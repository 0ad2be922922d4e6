"""Where training runs."""

import torch

from hearhear.errors import UserError
from hearhear.models.device import DeviceChoice
from hearhear_export.progress import CONSOLE


def training_device(choice: DeviceChoice) -> torch.device:
    if choice == "cpu":
        return torch.device("cpu")
    obstacle = _obstacle_to_cuda()
    if obstacle is None:
        CONSOLE.print(f"Training runs on the GPU: CUDA finds {torch.cuda.get_device_name()}.")
        return torch.device("cuda")
    if choice == "cuda":
        raise UserError(f"--device cuda cannot be used: {obstacle}. Or give --device cpu.")
    CONSOLE.print(f"Training runs on the CPU: {obstacle}.")
    return torch.device("cpu")


def _obstacle_to_cuda() -> str | None:
    if not torch.backends.cuda.is_built():  # type: ignore[no-untyped-call]
        return "this build of torch has no CUDA"
    return None if torch.cuda.is_available() else "CUDA finds no NVIDIA GPU with a recent driver"
