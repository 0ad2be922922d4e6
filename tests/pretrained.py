"""The pretrained models that tests may use. `python -m tests.pretrained` downloads them.

Tests see no other model, whatever this machine has cached. So a model that is missing from the
list fails on every machine, and not only on a new one.
"""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from huggingface_hub import constants, snapshot_download

from hearhear.bundles import load_bundle
from hearhear.models.cache import cache_folder
from hearhear.models.revisions import REVISIONS
from hearhear.pipeline import Models

MODELS = (
    "openai/whisper-base.en",
    "openai/whisper-base",
    "facebook/wav2vec2-base-960h",
    "facebook/dinov2-small",
    "onnx-community/pyannote-segmentation-3.0",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "sentence-transformers/all-MiniLM-L6-v2",
)


def checkpoint(name):
    """The folder of a listed model, at its pinned revision."""
    assert name in MODELS, f"Add {name} to MODELS in tests/pretrained.py."
    files = ["*.json", "*.txt", "model.safetensors"]
    files += ["onnx/model.onnx"] * name.startswith("onnx-community/")
    return snapshot_download(name, revision=REVISIONS[name], allow_patterns=files)


def hide_unlisted_models():
    """Takes this process and its children offline, with a hub cache of links to MODELS."""
    hub = tempfile.mkdtemp(prefix="hearhear-hub-")
    atexit.register(shutil.rmtree, hub)
    for name in MODELS:
        entry = f"models--{name.replace('/', '--')}"
        Path(hub, entry).symlink_to(Path(constants.HF_HUB_CACHE, entry).absolute())
    exports = cache_folder() / "tests"  # the user's own exports would stand in for a model too
    os.environ.update(HF_HUB_CACHE=hub, HF_HUB_OFFLINE="1", HEARHEAR_CACHE=str(exports))
    constants.HF_HUB_CACHE, constants.HF_HUB_OFFLINE = hub, True  # they were read on import


if __name__ == "__main__":
    constants.HF_HUB_DISABLE_TELEMETRY = True  # it was imported before hearhear could say so
    for model in MODELS:
        checkpoint(model)
    hide_unlisted_models()
    # They are exported now, so that no test's server has to wait for that.
    Models.load().warm_up()
    load_bundle().warm_up("ja")
