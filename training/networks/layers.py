"""Layers and the ONNX export that the networks share."""

import copy
from pathlib import Path

import torch
from torch import Tensor, nn

Pair = tuple[int, int]


def create_convolution(
    inputs: int,
    outputs: int,
    kernel: int | Pair = 3,
    stride: int | Pair = 1,
    padding: int | Pair = 1,
    dilation: int = 1,
) -> nn.Sequential:
    """Creates a convolution with batch normalisation, which the export folds in, and ReLU."""
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    """Adds a 3x3 convolution of its input to the input."""

    def __init__(self, channels: int, dilation: int = 1) -> None:
        super().__init__()
        self.convolution = create_convolution(channels, channels, 3, 1, dilation, dilation)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.convolution(features)


def export_onnx(
    network: nn.Module, shape: tuple[int, ...], dynamic_axes: dict[int, str], path: Path
) -> None:
    """Writes `network` with one input of `shape`, whose `dynamic_axes` may have any size."""
    torch.onnx.export(
        copy.deepcopy(network).cpu().to(memory_format=torch.contiguous_format).eval(),
        (torch.zeros(shape),),
        path,
        input_names=["pixels"],
        output_names=["output"],
        dynamic_axes={"pixels": dynamic_axes},
        opset_version=17,
        dynamo=False,
    )
