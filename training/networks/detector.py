"""The table detector: a centre-point network with a heat map for each class."""

from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from detector_output import (
    DISTANCE_SCALE,
    REGRESSION_GROUPS,
    REGRESSION_SIZE,
    SIZE_MULTIPLE,
    STRIDE,
)
from networks.augmentation import augment_colours, resample_images, sample_uniform
from networks.layers import Residual, create_convolution, export_onnx
from sample_pool import Sample
from synthesis import screenshots
from synthesis.canvas import ObjectClass
from synthesis.sampler import Sampler

CLASS_COUNT = len(ObjectClass)
# A CPU learns faster from many small crops, at the cost of the context that anchors need.
CROP_SIZES = {"cuda": (832, 576), "cpu": (320, 256)}
# Targets are computed for cells up to this far from an object's centre.
WINDOW_RADIUS = 4
# Objects with a smaller visible fraction are neither positives nor negatives.
MIN_POSITIVE_FRACTION = 0.55


class Network(nn.Module):
    """Maps RGB [N, 3, H, W] to logits and regressions [N, channels, H / STRIDE, W / STRIDE]."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.ModuleList(
            [
                nn.Sequential(create_convolution(3, 32, 6, 4, 1), Residual(32), Residual(32)),
                nn.Sequential(create_convolution(32, 64, stride=2), Residual(64), Residual(64)),
                nn.Sequential(create_convolution(64, 96, stride=2), Residual(96), Residual(96)),
                nn.Sequential(create_convolution(96, 112, stride=2), Residual(112), Residual(112)),
                nn.Sequential(
                    create_convolution(112, 96, stride=2), Residual(96, 2), Residual(96, 3)
                ),
            ]
        )
        self.projections = nn.ModuleList(
            nn.Conv2d(inputs, outputs, 1)
            for inputs, outputs in ((96, 112), (112, 96), (96, 64), (64, 32))
        )
        self.decoder = nn.ModuleList(
            [Residual(112), Residual(96), Residual(64), create_convolution(32, 48)]
        )
        self.head = nn.Conv2d(48, CLASS_COUNT + 2 * REGRESSION_SIZE, 1)
        nn.init.constant_(self.head.bias[:CLASS_COUNT], -6)
        self.register_buffer("groups", torch.tensor(REGRESSION_GROUPS), persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        skips = []
        for stage in self.encoder:
            features = stage(features)
            skips.append(features)
        for projection, stage, skip in zip(
            self.projections, self.decoder, skips[-2::-1], strict=True
        ):
            features = stage(skip + functional.interpolate(projection(features), scale_factor=2.0))
        # The outputs need more precision than bfloat16 has.
        with torch.autocast(features.device.type, enabled=False):
            return self.head(features.float())


def generate_samples(random: Sampler) -> Iterator[Sample]:
    while True:
        yield screenshots.render_screenshot(random)


def augment_batch(pixels: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """Crops, scales and recolours the images. Returns them with the transformed labels."""
    images = pixels.permute(0, 3, 1, 2).float() / 255
    step = sample_uniform(images, 0.85, 1.25, 0.6, 1).view(-1, 1).expand(-1, 2)
    crop_size = CROP_SIZES[images.device.type]
    # Each crop contains a random object.
    chosen = (torch.rand_like(labels[..., 8]) * labels[..., 8]).argmax(1)
    focus = labels[torch.arange(len(labels), device=labels.device), chosen]
    origins = []
    for axis, size in enumerate((screenshots.WIDTH, screenshots.HEIGHT)):
        length = crop_size[axis] * step[:, axis]
        margin = size - length
        start = focus[:, 1 + axis] - length * (0.1 + 0.7 * torch.rand_like(length))
        start = start.clamp(margin.clamp(max=0), margin.clamp(min=0))
        origins.append(start + 16 * torch.randn_like(start))
    origin = torch.stack(origins, 1).round()
    images = resample_images(images, crop_size, step, origin, "zeros")
    swaps_channels = sample_uniform(images, 1, 1, 0.12, 0) > 0
    images = augment_colours(torch.where(swaps_channels, images.flip(1), images))
    labels = labels.clone()
    labels[..., 1:7] = (labels[..., 1:7] - origin.repeat(1, 3)[:, None]) / step.repeat(1, 3)[
        :, None
    ]
    area = torch.ones_like(labels[..., 0])
    for axis in (0, 1):
        edges = labels[..., 1 + axis : 4 + axis : 2]
        length = (edges[..., 1] - edges[..., 0]).clamp(min=1)
        clipped = edges.clamp(0, crop_size[axis])
        area *= (clipped[..., 1] - clipped[..., 0]) / length
    labels[..., 8] *= area
    return images.contiguous(memory_format=torch.channels_last), labels


def compute_loss(network: Network, batch: list[Tensor]) -> Tensor:
    """Returns the losses of the heat maps, boxes, anchors and attributes."""
    images, labels = augment_batch(*batch)
    with torch.autocast(images.device.type, torch.bfloat16, images.is_cuda):
        output = network(images).permute(0, 2, 3, 1)
    count, rows, columns, _ = output.shape
    # From here, tensors have the shape [image, object, cell of the object's window].
    classes, left, top, right, bottom, anchor_x, anchor_y, attribute, visible = labels[
        ..., None
    ].unbind(2)
    classes = classes.long()
    centre_x = (left + right) / 2
    centre_y = (top + bottom) / 2
    offsets = torch.arange(-WINDOW_RADIUS, WINDOW_RADIUS + 1, device=output.device)
    column = (centre_x / STRIDE).long() + offsets.repeat(len(offsets))
    row = (centre_y / STRIDE).long() + offsets.repeat_interleave(len(offsets))
    is_inside = (column >= 0) & (column < columns) & (row >= 0) & (row < rows) & (visible > 0)
    cell = (row.clamp(0, rows - 1) * columns + column.clamp(0, columns - 1)).flatten(1)
    x = (column + 0.5) * STRIDE
    y = (row + 0.5) * STRIDE
    distance = ((x - centre_x) / (0.12 * (right - left)).clamp(3, 6)) ** 2
    distance += ((y - centre_y) / (0.12 * (bottom - top)).clamp(2.6, 6)) ** 2
    # The plateau gives every object a cell with target 1, wherever its centre lies in the grid.
    heat = (1.7 * torch.exp(-distance / 2)).clamp(max=1) * is_inside
    is_positive = visible > MIN_POSITIVE_FRACTION

    def scatter_heat(values: Tensor) -> Tensor:
        index = cell * CLASS_COUNT + classes.expand_as(heat).flatten(1)
        maps = output.new_zeros(count, rows * columns * CLASS_COUNT)
        maps.scatter_reduce_(1, index, values.flatten(1), "amax")
        return maps.view(count, rows, columns, CLASS_COUNT)

    target = scatter_heat(heat * is_positive)
    is_scored = scatter_heat(heat * ~is_positive) < 0.05
    logits = output[..., :CLASS_COUNT]
    # The quality focal loss, with an exponent low enough that confident scores approach 1.
    focus = ((logits.sigmoid() - target).abs() + 1e-6) ** 1.5 * is_scored
    entropy = functional.binary_cross_entropy_with_logits(logits, target, reduction="none")
    heat_loss = (entropy * focus).sum() / target.sum().clamp(min=1)

    regressions = output[..., CLASS_COUNT:].reshape(count, -1, REGRESSION_SIZE)
    index = 2 * cell + network.groups[classes].expand_as(heat).flatten(1)
    predicted = regressions.gather(1, index[..., None].expand(-1, -1, REGRESSION_SIZE))
    predicted = predicted.view(*heat.shape, REGRESSION_SIZE)
    distances = [x - left, y - top, right - x, bottom - y, anchor_x - x, anchor_y - y]
    errors = (predicted[..., :6] - (torch.stack(distances, 3) / DISTANCE_SCALE).asinh()).abs()
    weight = heat * (heat > 0.6) * is_positive
    weight = weight / weight.sum(2, keepdim=True).clamp(min=1)
    weight = weight / weight.sum().clamp(min=1)
    attribute_entropy = functional.binary_cross_entropy_with_logits(
        predicted[..., 6], attribute.expand_as(heat), reduction="none"
    )
    return torch.stack(
        [
            4 * heat_loss,
            (errors[..., :4].sum(3) * weight).sum(),
            0.15 * (errors[..., 4:].sum(3) * weight).sum(),
            0.5 * (attribute_entropy * weight).sum(),
        ]
    )


def export_network(network: Network, path: Path) -> None:
    export_onnx(network, (1, 3, SIZE_MULTIPLE, SIZE_MULTIPLE), {2: "height", 3: "width"}, path)
