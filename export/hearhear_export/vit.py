"""Exports a vision transformer (ViT, DINOv2 or CLIP's) for the server's encoder cache."""

import json
from pathlib import Path

from hearhear.errors import UserError
from hearhear_export.extra import require


def export(folder: Path, name: str, revision: str | None) -> None:
    require(f"Converting the video encoder {name}", "torch", "transformers")
    import torch
    from transformers.utils.hub import cached_file

    from hearhear_export.graphs import write_graph
    from hearhear_export.pretrained import pretrained_model

    model = pretrained_model(name, revision)
    tower = getattr(model, "vision_model", model)
    if not hasattr(tower.config, "patch_size"):
        raise UserError(f"{name} is not a vision transformer. Name a ViT, DINOv2 or CLIP model.")
    settings = cached_file(name, "preprocessor_config.json", revision=revision)
    preparation = json.loads(Path(str(settings)).read_bytes())
    colours = {"mean": preparation["image_mean"], "spread": preparation["image_std"]}
    (folder / "colours.json").write_text(json.dumps(colours), encoding="utf-8")
    # DINOv2 was trained at 518 pixels but is used at 224, like the others.
    side = 224 if tower.config.model_type == "dinov2" else tower.config.image_size
    write_graph(
        folder / "encoder.onnx",
        tower,
        lambda picture: {"vectors": tower(picture).last_hidden_state[:, 0]},
        {"picture": torch.zeros(1, 3, side, side)},
    )
