"""The text recogniser: a convolutional network trained with CTC."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from networks.layers import create_convolution, export_onnx
from sample_pool import Sample
from synthesis.lines import HEIGHT, WIDTH_STEP, LineGenerator
from synthesis.sampler import Sampler
from synthesis.texts import ALPHABET

CLASS_COUNT = len(ALPHABET) + 1
# Each column of features predicts two frames, so that narrow doubled letters fit a blank between.
FRAME_WIDTH = 2
CHANNELS = 192
CONTEXT_DILATIONS = (1, 1, 2, 1)

# A sample is a strip of lines side by side, which wastes little on padding.
STRIP_WIDTH = 1024
LINE_GAP = 2 * WIDTH_STEP
MAX_LINE_COUNT = 24
MAX_LINE_WIDTH = 400
MAX_CHARACTER_COUNT = 36
# The loss on known positions starts the alignment and keeps characters centred.
POSITION_WEIGHT = 0.15
IGNORED = -100


class Network(nn.Module):
    """Maps pixels [N, 1, HEIGHT, width] to logits [N * width / FRAME_WIDTH, CLASS_COUNT]."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.ModuleList(
            [
                create_convolution(1, 24, 4, 2),
                create_convolution(24, 48),
                create_convolution(48, 64, stride=2),
                create_convolution(64, 64),
                create_convolution(64, 96, stride=(2, 1)),
                create_convolution(96, CHANNELS, (3, 1), padding=0),
            ]
        )
        self.context = nn.ModuleList(
            create_convolution(CHANNELS, CHANNELS, (1, 3), 1, (0, dilation), dilation)
            for dilation in CONTEXT_DILATIONS
        )
        self.head = nn.Conv2d(CHANNELS, CLASS_COUNT * WIDTH_STEP // FRAME_WIDTH, 1)

    def forward(self, features: Tensor, is_inside: Tensor | None = None) -> Tensor:
        """`is_inside` [N, width] is false in a strip's gaps, so each line is padded with zeros."""

        def clear_gaps(features: Tensor) -> Tensor:
            if is_inside is None:
                return features
            return features * is_inside[:, None, None, :: STRIP_WIDTH // features.shape[3]]

        for layer in self.stem:
            features = clear_gaps(layer(features))
        for layer in self.context:
            features = features + clear_gaps(layer(features))
        return self.head(features).permute(0, 2, 3, 1).reshape(-1, CLASS_COUNT)


def generate_samples(random: Sampler) -> Iterator[Sample]:
    """Yields strips: pixels, `is_inside`, each frame's class, line extents and line classes.

    A line's extent is its first frame, its frame count and its character count.
    """
    generator = LineGenerator(random)
    line = generator.sample_line()
    while True:
        pixels = np.zeros((1, HEIGHT, STRIP_WIDTH), np.float16)
        is_inside = np.zeros(STRIP_WIDTH, np.bool_)
        frame_classes = np.full(STRIP_WIDTH // FRAME_WIDTH, IGNORED, np.int64)
        extents = np.zeros((MAX_LINE_COUNT, 3), np.int64)
        classes = np.zeros((MAX_LINE_COUNT, MAX_CHARACTER_COUNT), np.int64)
        left = 0
        for index in range(MAX_LINE_COUNT):
            while line.pixels.shape[1] > MAX_LINE_WIDTH or len(line.classes) > MAX_CHARACTER_COUNT:
                line = generator.sample_line()
            right = left + line.pixels.shape[1]
            if right > STRIP_WIDTH:
                break
            pixels[..., left:right] = line.pixels
            is_inside[left:right] = True
            frames = frame_classes[left // FRAME_WIDTH : right // FRAME_WIDTH]
            frames[:] = 0
            centres = [min(max(0, int(x / FRAME_WIDTH)), len(frames) - 1) for x in line.centres]
            for centre in centres:
                frames[max(0, centre - 1) : centre + 2] = IGNORED
            frames[centres] = line.classes
            extents[index] = (left // FRAME_WIDTH, len(frames), len(line.classes))
            classes[index, : len(line.classes)] = line.classes
            left = right + LINE_GAP
            line = generator.sample_line()
        yield pixels, is_inside, frame_classes, extents, classes


def compute_loss(network: Network, batch: list[Tensor]) -> Tensor:
    """Returns the CTC loss and the loss on known positions, each per line."""
    pixels, is_inside, frame_classes, extents, classes = batch
    pixels = pixels.float()
    pixels += 0.08 * torch.rand_like(pixels[..., :1, :1]) * torch.randn_like(pixels) * (pixels != 0)
    with torch.autocast(pixels.device.type, torch.bfloat16, pixels.is_cuda):
        logits = network(pixels, is_inside)
    scores = logits.float().log_softmax(1)
    strips, slots = extents[..., 1].nonzero(as_tuple=True)
    starts, frame_counts, character_counts = extents[strips, slots].unbind(1)
    starts = starts + strips * (STRIP_WIDTH // FRAME_WIDTH)
    frames = torch.arange(MAX_LINE_WIDTH // FRAME_WIDTH, device=pixels.device)[:, None] + starts
    ctc = functional.ctc_loss(
        scores.index_select(0, frames.flatten() % len(scores)).view(*frames.shape, -1),
        classes[strips, slots],
        frame_counts,
        character_counts,
        reduction="sum",
        zero_infinity=True,
    )
    position = functional.nll_loss(scores, frame_classes.flatten(), reduction="sum")
    return torch.stack([ctc, POSITION_WEIGHT * position]) / len(starts)


def export_network(network: Network, path: Path) -> None:
    """Appends a softmax, so that the model gives probabilities."""
    model = nn.Sequential(network, nn.Softmax(dim=1))
    export_onnx(model, (1, 1, HEIGHT, 16 * WIDTH_STEP), {3: "width"}, path)
