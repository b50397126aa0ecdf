"""The card classifier: the rank and the suit in a crop around a rank."""

from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from networks.augmentation import augment_colours, resample_images, sample_uniform
from networks.layers import Residual, create_convolution, export_onnx
from sample_pool import Sample
from synthesis.card_crops import CROP_SIZE, NO_RANK, NO_SUIT, generate_card_samples
from synthesis.sampler import Sampler

RANK_CLASS_COUNT = NO_RANK + 1
SUIT_CLASS_COUNT = NO_SUIT + 1
# Keeps the logits bounded, so that unfamiliar crops do not get extreme probabilities.
LABEL_SMOOTHING = 0.005


class Network(nn.Module):
    """Maps RGB [N, 3, CROP_SIZE, CROP_SIZE] to the rank's logits followed by the suit's."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            create_convolution(3, 32, 4, 2),
            Residual(32),
            create_convolution(32, 64, stride=2),
            Residual(64),
            Residual(64),
            create_convolution(64, 80, stride=2),
            Residual(80),
            create_convolution(80, 80, stride=2),
            create_convolution(80, 128, 4, padding=0),
            nn.Conv2d(128, RANK_CLASS_COUNT + SUIT_CLASS_COUNT, 1),
        )

    def forward(self, images: Tensor) -> Tensor:
        return self.layers(images)


def generate_samples(random: Sampler) -> Iterator[Sample]:
    return generate_card_samples(random)


def compute_loss(network: Network, batch: list[Tensor]) -> Tensor:
    """Returns the cross-entropies of the rank and of the suit."""
    pixels, classes = batch
    images = pixels.permute(0, 3, 1, 2).float() / 255
    step = torch.cat([sample_uniform(images, 0.9, 1.1, 0.7, 1).view(-1, 1) for _ in "xy"], 1)
    origin = (1 - step) * 0.42 * CROP_SIZE + 0.5 * torch.randn_like(step)
    images = resample_images(images, (CROP_SIZE, CROP_SIZE), step, origin, "border")
    images = augment_colours(images).contiguous(memory_format=torch.channels_last)
    with torch.autocast(images.device.type, torch.bfloat16, images.is_cuda):
        logits = network(images)
    heads = logits.flatten(1).float().split([RANK_CLASS_COUNT, SUIT_CLASS_COUNT], 1)
    return torch.stack(
        [
            functional.cross_entropy(head, expected, label_smoothing=LABEL_SMOOTHING)
            for head, expected in zip(heads, classes.unbind(1), strict=True)
        ]
    )


def export_network(network: Network, path: Path) -> None:
    export_onnx(network, (1, 3, CROP_SIZE, CROP_SIZE), {}, path)
