"""How the stages run their ONNX graphs. Only a stage that has one imports this."""

from pathlib import Path

import onnxruntime

WEIGHT_STEPS = 63
"""On each side of zero. Eight-bit weights overflow on x86 processors that lack VNNI, and the cure halves the speed."""


def load_graph(path: Path) -> onnxruntime.InferenceSession:
    """A network, on one thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # A memory plan is kept for each shape of input, and nearly every batch has a shape of its own.
    options.enable_mem_pattern = False
    # On a CPU, the fused SkipLayerNormalization is slower than its two parts.
    slower = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"], disabled_optimizers=slower)
