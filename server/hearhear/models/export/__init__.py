"""Builds int8 and fp16 ONNX graphs straight from a checkpoint's weights.

Going without torch spares users a download of several gigabytes, and lets the graphs take the
shapes that short utterances need. The tests hold each graph to its torch original.
"""
