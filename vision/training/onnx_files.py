"""Writes a net as ONNX."""

import io

import onnx
import torch
from torch import nn


def exported(net: nn.Module) -> bytes:
    """With its weights stored in 16 bits, and widened again as it is loaded."""
    sample, file = torch.zeros(1, *net.sees), io.BytesIO()
    any_size = {"seen": {2: "rows", 3: "columns"}} if net.eval()(sample).dim() == 4 else None
    torch.onnx.export(
        net, (sample,), file, input_names=["seen"], dynamic_axes=any_size, opset_version=13, dynamo=False
    )
    model = onnx.load_from_string(file.getvalue())
    for one in model.graph.initializer:
        name, array = one.name, onnx.numpy_helper.to_array(one)
        one.CopyFrom(onnx.numpy_helper.from_array(array.astype("f2"), f"{name}.half"))
        model.graph.node.insert(
            0, onnx.helper.make_node("Cast", [one.name], [name], to=onnx.TensorProto.FLOAT)
        )
    return bytes(model.SerializeToString())
