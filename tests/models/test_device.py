import pytest
from onnxruntime.datasets import get_example

from hearhear.errors import UserError
from hearhear.models.device import choose_device
from hearhear.models.runtime import open_session

pytestmark = pytest.mark.skipif(choose_device("auto").name == "cuda", reason="CUDA works here")


def test_auto_says_why_it_takes_the_cpu():
    assert "CUDA" in choose_device("auto").reason


def test_cuda_is_refused_and_never_falls_back():
    with pytest.raises(UserError, match=r"--device cuda cannot be used: .*CUDA"):
        choose_device("cuda")
    with pytest.raises(UserError, match="does not load on cuda"):
        open_session(get_example("sigmoid.onnx"), "cuda")
