"""Writes a net as ONNX, and reads one back to train it further."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

_HALF = ".half"


def save(net: nn.Module, sample: Tensor, weights: Path) -> None:
    draft = weights.with_suffix(".draft")
    any_size = {"seen": {2: "rows", 3: "columns"}} if net.eval()(sample).dim() == 4 else None
    torch.onnx.export(
        net, (sample,), draft, input_names=["seen"], dynamic_axes=any_size, opset_version=13, dynamo=False
    )
    onnx.save(halved(onnx.load(draft, "protobuf")), draft, "protobuf")
    draft.replace(weights)


def halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """With its weights stored in 16 bits, and widened again as it is loaded."""
    for one in model.graph.initializer:
        name, array = one.name, onnx.numpy_helper.to_array(one)
        one.CopyFrom(onnx.numpy_helper.from_array(array.astype("f2"), name + _HALF))
        model.graph.node.insert(
            0, onnx.helper.make_node("Cast", [one.name], [name], to=onnx.TensorProto.FLOAT)
        )
    return model


def load(net: nn.Module, weights: Path, sample: Tensor) -> None:
    """The file has each batch norm folded into its convolution; `sample` is used to take them apart again."""
    graph = onnx.load(weights).graph
    arrays = {
        one.name.removesuffix(_HALF): torch.tensor(onnx.numpy_helper.to_array(one))
        for one in graph.initializer
    }
    stored = (node.input[1:] for node in graph.node if node.op_type in ("Conv", "Gemm"))
    offsets: list[Tensor] = []

    def unfold(norm: nn.Module, given: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(given[0], (0, 2, 3))
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
        norm.weight.copy_((variance + norm.eps).sqrt())
        norm.bias.copy_(mean + offsets.pop(0).to(mean.device))

    with torch.no_grad():
        layers = (layer for layer in net.modules() if isinstance(layer, nn.Conv2d | nn.Linear))
        for layer, (weight, bias) in zip(layers, stored, strict=True):
            layer.weight.copy_(arrays[weight])
            if layer.bias is None:
                offsets.append(arrays[bias])
            else:
                layer.bias.copy_(arrays[bias])
        hooks = [
            one.register_forward_pre_hook(unfold) for one in net.modules() if isinstance(one, nn.BatchNorm2d)
        ]
        net(sample)
    for hook in hooks:
        hook.remove()
