"""Model bundles: folders of ONNX graphs with a manifest, and the code that runs them."""

from hearhear.bundles.bundle import Bundle, load_bundle

__all__ = ["Bundle", "load_bundle"]
