"""The training loop that every recipe shares. It shows progress, and resumes where it stopped."""

import hashlib
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from rich.progress import MofNCompleteColumn, Progress, TextColumn
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from hearhear.corpus_layout import Meeting
from hearhear.errors import UserError
from hearhear_export.progress import CONSOLE

Batch = TypeVar("Batch")
_SAVE_EVERY_SECONDS = 120
_WARMUP_SHARE = 0.1
_NOT_LEARNT: Any = {
    **dict.fromkeys(["people", "seating", "gazes"], True),
    "utterances": {"__all__": {"clip", "words"}},
}


class _Steps(Dataset[Batch], Generic[Batch]):
    def __init__(self, batch_at: Callable[[int], Batch]) -> None:
        self._batch_at = batch_at

    def __getitem__(self, step: int) -> Batch:
        return self._batch_at(step)


def checkpoint_path(work: Path, stage: str, settings: object, meetings: Iterable[Meeting]) -> Path:
    """Other settings or other labels give another name, so a stale run is never resumed."""
    digest = hashlib.sha256(repr(settings).encode())
    for meeting in meetings:
        digest.update(meeting.model_dump_json(exclude=_NOT_LEARNT).encode())
    return work / f"{stage}-{digest.hexdigest()[:12]}.pt"


def fit(
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    batch_at: Callable[[int], Batch],
    loss_of: Callable[[Batch], Tensor],
    steps: int,
    checkpoint: Path,
) -> None:
    """Warms up, then decays linearly. A step's batch and dropout depend on its number alone."""
    device = next(model.parameters()).device
    rates = [group["lr"] for group in optimizer.param_groups]
    first = _resume(model, optimizer, checkpoint)
    if first:
        CONSOLE.print(f"Resuming {checkpoint} at step {first} of {steps}.")
    seed, saved = torch.initial_seed(), time.monotonic()
    columns = (
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[loss]}"),
    )
    # cuDNN plans anew for each shape of batch, which makes a step five times slower.
    torch.backends.cuda.enable_cudnn_sdp(False)
    model.train()
    with Progress(*columns, console=CONSOLE) as progress:
        title = checkpoint.stem.rpartition("-")[0]
        task = progress.add_task(title, total=steps, completed=first, loss="")
        for step, batch in enumerate(_prefetched(batch_at, range(first, steps), device), first):
            torch.manual_seed(seed * steps + step)
            scale = min(
                (step + 1) / (_WARMUP_SHARE * steps), (1 - step / steps) / (1 - _WARMUP_SHARE)
            )
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(scale, 1)
            with half_precision(device):
                loss = loss_of(batch)
            optimizer.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            progress.update(task, advance=1, loss=f"loss {loss.item():.3f}")
            if not CONSOLE.is_terminal and (step + 1) % max(steps // 10, 1) == 0:
                CONSOLE.print(f"{title}: step {step + 1} of {steps}, loss {loss.item():.3f}")
            if time.monotonic() - saved > _SAVE_EVERY_SECONDS:
                _save(checkpoint, model, step + 1, optimizer.state_dict())
                saved = time.monotonic()
    if first < steps:
        _save(checkpoint, model, steps, None)
    model.eval()


def quickest_type(device: torch.device) -> torch.dtype:
    quick = device.type == "cuda" or (
        device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    )
    return torch.bfloat16 if quick else torch.float32


def half_precision(device: torch.device) -> torch.autocast:
    """Only where it is faster."""
    enabled = quickest_type(device) == torch.bfloat16
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)


def _prefetched(
    batch_at: Callable[[int], Batch], steps: Sequence[int], device: torch.device
) -> Iterable[Batch]:
    """A GPU would wait for Python to build its batches, so other processes build them."""
    if (
        device.type != "cuda"
        or not steps
        or "fork" not in torch.multiprocessing.get_all_start_methods()
    ):
        return map(batch_at, steps)
    return DataLoader(
        _Steps(batch_at),
        batch_size=None,
        sampler=steps,
        num_workers=2,
        multiprocessing_context="fork",
    )


def _resume(model: nn.Module, optimizer: torch.optim.Optimizer, checkpoint: Path) -> int:
    if not checkpoint.exists():
        return 0
    try:
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        model.load_state_dict(state["weights"], strict=False)
        if state["optimizer"]:
            optimizer.load_state_dict(state["optimizer"])
    # torch reports a damaged file through many unrelated classes.
    except Exception as error:
        raise UserError(f"{checkpoint} is damaged. Delete it to train afresh.") from error
    return int(state["step"])


def _save(checkpoint: Path, model: nn.Module, step: int, optimizer: dict[str, Any] | None) -> None:
    weights = {name: each.data for name, each in model.named_parameters() if each.requires_grad}
    draft = checkpoint.with_suffix(".draft")
    try:
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        torch.save({"step": step, "weights": weights, "optimizer": optimizer}, draft)
        draft.replace(checkpoint)
    except (OSError, RuntimeError) as error:
        raise UserError(f"Cannot save {checkpoint}: {error}. Choose another --work.") from error
