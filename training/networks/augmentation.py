"""Random changes of geometry and colour, applied to batches on the training device."""

import torch
from torch import Tensor
from torch.nn import functional


def sample_uniform(
    images: Tensor, low: float, high: float, probability: float, default: float
) -> Tensor:
    """Returns [N, 1, 1, 1]: uniform values with `probability`, and otherwise `default`."""
    value, choice = torch.rand(2, len(images), 1, 1, 1, device=images.device)
    return torch.where(choice < probability, low + (high - low) * value, default)


def augment_colours(images: Tensor) -> Tensor:
    """Simulates night light, dimming, HDR tone mapping and noise on RGB images within 0 to 1."""
    grey = images.mean(1, keepdim=True)
    images = torch.lerp(grey, images, sample_uniform(images, 0.6, 1.25, 0.3, 1)).clamp_(0, 1)
    images = images ** sample_uniform(images, 0.65, 1.45, 0.35, 1)
    warmth = sample_uniform(images, 0, 0.95, 0.16, 0)
    gains = torch.cat([torch.ones_like(warmth), 1 - 0.5 * warmth, 1 - warmth], 1)
    gains = gains * sample_uniform(images, 0.4, 1.15, 0.25, 1)
    images = torch.addcmul(sample_uniform(images, -0.04, 0.12, 0.15, 0), images, gains)
    noise = torch.randn_like(grey) * sample_uniform(images, 0, 0.02, 0.25, 0)
    return (images + noise).clamp_(0, 1)


def resample_images(
    images: Tensor, size: tuple[int, int], step: Tensor, origin: Tensor, padding: str
) -> Tensor:
    """Returns images of `size` (width, height) whose point p shows `origin + p * step`.

    `step` and `origin` are [N, 2], in the order x, y.
    """
    coordinates = []
    for axis in (0, 1):
        centres = torch.arange(size[axis], device=images.device) + 0.5
        source = origin[:, axis, None] + centres * step[:, axis, None]
        coordinates.append(source * 2 / images.shape[3 - axis] - 1)
    grid = torch.stack(
        torch.broadcast_tensors(coordinates[0][:, None], coordinates[1][..., None]), 3
    )
    return functional.grid_sample(images, grid, padding_mode=padding, align_corners=False)
