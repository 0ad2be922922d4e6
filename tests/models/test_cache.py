import pytest
import transformers

from hearhear.errors import UserError
from hearhear.models.wav2vec2 import AudioEncoder, AudioEncoding
from tests.scenes import line


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A Wav2Vec2 in a folder of the user's own, and an empty cache."""
    monkeypatch.setenv("HEARHEAR_CACHE", str(tmp_path / "cache"))
    config = transformers.Wav2Vec2Config(
        hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32,
        conv_dim=[16] * 7,
    )  # fmt: skip
    transformers.Wav2Vec2Model(config).save_pretrained(tmp_path / "tiny")
    return AudioEncoding(encoder=str(tmp_path / "tiny"), layer=1)


def test_an_export_is_made_once_and_made_again_if_damaged(tiny, tmp_path, capfd):
    expected = AudioEncoder.load(tiny).pool(line("yes"))
    assert "converting" in capfd.readouterr().err
    AudioEncoder.load(tiny)
    assert not capfd.readouterr().err

    (graph,) = tmp_path.glob("cache/encoders/*/encoder.onnx")
    graph.write_bytes(graph.read_bytes()[:100])
    assert (AudioEncoder.load(tiny).pool(line("yes")) == expected).all()


def test_an_export_that_was_cut_off_is_made_again(tiny, tmp_path):
    AudioEncoder.load(tiny)
    (graph,) = tmp_path.glob("cache/encoders/*/encoder.onnx")
    draft = graph.parent.rename(f"{graph.parent}.draft")
    (draft / graph.name).write_bytes(b"half")
    assert AudioEncoder.load(tiny).pool(line("yes")).shape == (1, 32)
    assert not draft.exists()

    graph.write_bytes(b"\xff" * graph.stat().st_size)
    with pytest.raises(UserError, match=r"encoder\.onnx is damaged\. Delete it"):
        AudioEncoder.load(tiny)


def test_weights_that_were_cut_off_are_named(tiny, tmp_path):
    weights = tmp_path / "tiny" / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(UserError, match=r"model\.safetensors is damaged or cut off"):
        AudioEncoder.load(tiny)


def test_the_exporters_refusal_reaches_the_user(tiny):
    with pytest.raises(UserError, match="has only 1 layers, not 9"):
        AudioEncoder.load(tiny.model_copy(update={"layer": 9}))
