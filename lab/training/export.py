"""Writes a checkpoint's averaged weights as an int8 ONNX model: `python -m lab.training.export`."""

import argparse
import shutil
import tempfile
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic

from factwalk.grounder.learned.encoder import SHIPPED
from factwalk.grounder.learned.features import Featurizer, Inputs
from factwalk.grounder.learned.glosses import name_gloss
from factwalk.grounder.learned.rows import OUTPUTS
from lab.training.network import PRETRAINED, Network

AXES = {
    "pieces": {1: "pieces"}, "tokens": {1: "tokens"}, "mentions": {1: "mentions"}, "pairs": {1: "pairs"},
    "weights": {1: "pairs", 2: "tokens"}, "path": {1: "pairs", 2: "tokens"},
    "logits": {1: "directed"}, "meanings": {1: "directed"}, "states": {1: "tokens"},
}  # fmt: skip


def export(checkpoint: Path, folder: Path) -> None:
    """Writes the encoder and its word pieces into a model folder."""
    state, network = torch.load(checkpoint), Network(OUTPUTS).eval()
    network.load_state_dict(state["network"] | state["average"])
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(hf_hub_download(PRETRAINED, "tokenizer.json"), folder / "tokenizer.json")
    example = Featurizer(folder / "tokenizer.json").gloss(name_gloss("birth place"))
    with tempfile.TemporaryDirectory() as scratch:
        floats = Path(scratch, "floats.onnx")
        arguments = tuple(torch.from_numpy(array)[None] for array in example)
        names = {"input_names": list(Inputs._fields), "output_names": ["logits", "meanings", "states"]}
        torch.onnx.export(network, arguments, floats, dynamo=False, opset_version=20, dynamic_axes=AXES, **names)
        # Seven-bit weights cannot overflow on processors without VNNI.
        quantize_dynamic(floats, folder / "encoder.onnx", ["MatMul", "Gather"], per_channel=True, reduce_range=True,
                         nodes_to_exclude=_small_tables(floats))  # fmt: skip


def _small_tables(path: Path) -> list[str]:
    """Of the tables only the vocabulary is worth quantising, and activations are looked up as they are."""
    import onnx

    nodes = onnx.load(path).graph.node
    return [node.name for node in nodes if node.op_type == "Gather" and node.input[0] != "reader.words.weight"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("work/encoder"))
    parser.add_argument("--model", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    export(arguments.work / "checkpoint.pt", arguments.model)


if __name__ == "__main__":
    main()
