"""Runs the three models with ONNX Runtime, with the same processing as the Rust code."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image, ImageOps
from PIL.Image import Resampling

from detector_output import (
    DISTANCE_SCALE,
    REGRESSION_GROUPS,
    REGRESSION_SIZE,
    SIZE_MULTIPLE,
    STRIDE,
)
from synthesis import card_crops, lines
from synthesis.canvas import Box, ObjectClass, Point
from synthesis.cards import RANKS
from synthesis.texts import ALPHABET

MAX_OVERLAP_FRACTION = 0.6


@dataclass(frozen=True)
class Detection:
    object_class: ObjectClass
    score: float
    box: Box
    anchor: Point
    attribute: float


def apply_sigmoid(logit: float) -> float:
    return float(1 / (1 + np.exp(-logit)))


def compute_overlap_fraction(first: Box, second: Box) -> float:
    """Returns the area of the intersection as a fraction of the smaller box's."""
    width = min(first.right, second.right) - max(first.left, second.left)
    height = min(first.bottom, second.bottom) - max(first.top, second.top)
    smaller_area = min(first.width * first.height, second.width * second.height)
    return max(0, width) * max(0, height) / max(1, smaller_area)


class Models:
    """Loads each NAME.onnx from the first of `directories` that has it."""

    def __init__(self, directories: list[Path]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.sessions = {
            path.stem: onnxruntime.InferenceSession(path, options)
            for directory in reversed(directories)
            for path in directory.glob("*.onnx")
        }

    def run_model(self, name: str, pixels: NDArray[np.float32]) -> NDArray[np.float32]:
        """`pixels` is [channels, height, width]."""
        return np.asarray(self.sessions[name].run(None, {"pixels": pixels[None]})[0])

    def detect_objects(
        self, image: Image.Image, region: Box, scale: float, min_score: float
    ) -> list[Detection]:
        """Returns the objects in `region`, resized by `scale`, in descending order of score."""
        size = (round(region.width * scale), round(region.height * scale))
        resampling = Resampling.BOX if scale < 0.5 else Resampling.BILINEAR
        resized = image.crop(region.to_pixels()).resize(size, resampling)
        width, height = (length + -length % SIZE_MULTIPLE for length in size)
        pixels = np.asarray(resized.crop((0, 0, width, height)), np.float32) / np.float32(255)
        maps = self.run_model("table_detector", pixels.transpose(2, 0, 1))[0]
        logits = maps[: len(ObjectClass)]
        peaks = np.argwhere(logits >= np.log(min_score / (1 - min_score))).tolist()
        detections: list[Detection] = []
        for index, row, column in sorted(peaks, key=lambda peak: -logits[tuple(peak)]):
            logit = logits[index, row, column]
            if (
                logit
                < logits[index, max(0, row - 1) : row + 2, max(0, column - 1) : column + 2].max()
            ):
                continue
            start = len(ObjectClass) + REGRESSION_GROUPS[index] * REGRESSION_SIZE
            outputs = maps[start : start + REGRESSION_SIZE, row, column]
            distances = DISTANCE_SCALE * np.sinh(outputs[:6]) / scale
            left, top, right, bottom, anchor_x, anchor_y = distances.tolist()
            x = region.left + (column + 0.5) * STRIDE / scale
            y = region.top + (row + 0.5) * STRIDE / scale
            box = Box(x - left, y - top, x + right, y + bottom)
            if min(box.width, box.height) >= 1 and all(
                compute_overlap_fraction(kept.box, box) <= MAX_OVERLAP_FRACTION
                for kept in detections
                if kept.object_class == index
            ):
                anchor = (x + anchor_x, y + anchor_y)
                score, attribute = apply_sigmoid(logit), apply_sigmoid(outputs[6])
                detections.append(Detection(ObjectClass(index), score, box, anchor, attribute))
        return detections

    def classify_crop(self, crop: Image.Image) -> tuple[int, int, float]:
        """Returns the rank's class, the suit's class and the lower of their probabilities."""
        pixels = np.asarray(crop, np.float32).transpose(2, 0, 1) / np.float32(255)
        logits = self.run_model("card_classifier", pixels).ravel()
        ranks, suits = np.split(logits, [card_crops.NO_RANK + 1])
        probability = min(1 / np.exp(head - head.max()).sum() for head in (ranks, suits))
        return int(ranks.argmax()), int(suits.argmax()), float(probability)

    def classify_card(self, image: Image.Image, rank: Box) -> tuple[str, float]:
        """Returns a card such as "Th", or "" for none, with its probability."""
        region = card_crops.CROP_REGION.scale(rank.height, rank.height).translate(*rank.centre)
        size = (card_crops.CROP_SIZE, card_crops.CROP_SIZE)
        crop = image.crop(region.to_pixels()).resize(size, Resampling.BILINEAR)
        rank_class, suit_class, probability = self.classify_crop(crop)
        if rank_class == card_crops.NO_RANK or suit_class == card_crops.NO_SUIT:
            return "", probability
        return RANKS[rank_class] + "schd"[suit_class], probability

    def recognise_line(self, pixels: NDArray[np.float32]) -> tuple[str, float]:
        """Returns the greedy CTC decoding of normalised pixels, and its lowest probability."""
        frames = self.run_model("text_recogniser", pixels[None])
        runs = groupby(frames, key=lambda frame: int(frame.argmax()))
        peaks = [(index, max(frame[index] for frame in run)) for index, run in runs if index]
        text = "".join(ALPHABET[index - 1] for index, _ in peaks)
        return text, float(min((peak for _, peak in peaks), default=0))

    def recognise_text(self, image: Image.Image, box: Box) -> tuple[str, float]:
        """Reads the text whose cap-to-baseline box is `box`."""
        crop = image.crop(box.expand(0.5 * box.height, 0.4 * box.height).to_pixels()).convert("L")
        levels = np.asarray(crop)
        if np.median(levels) > levels.mean():
            crop = ImageOps.invert(crop)
        size = (max(4, round(crop.width * lines.HEIGHT / crop.height)), lines.HEIGHT)
        return self.recognise_line(lines.normalise_image(crop.resize(size, Resampling.BILINEAR)))
