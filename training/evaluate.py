"""Measures the models on labelled screenshots, or on synthetic samples if none are given.

The labels have values but no boxes. So amounts and cards are recognised and compared as multisets,
and the other classes are compared by their counts. No rule of poker filters the detections.
"""

import argparse
import json
import re
import statistics
from collections import Counter, defaultdict
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from inference import Detection, Models, compute_overlap_fraction
from synthesis import card_crops, lines, texts
from synthesis.canvas import Box, ObjectClass
from synthesis.sampler import Sampler

REPOSITORY = Path(__file__).parents[1]
MODEL_DIRECTORIES = [REPOSITORY / "crates" / crate / "models" for crate in ("reader", "vision")]
FIRST_PASS_PIXELS = 700_000
OPTIMAL_DIGIT_HEIGHT = 11
MIN_SCORE = 0.5
MIN_PROBABILITY = 0.9
SYNTHETIC_SAMPLE_COUNT = 3000
AMOUNT_CLASSES = (ObjectClass.STACK, ObjectClass.BET, ObjectClass.POT, ObjectClass.PILE)

Values = dict[str, list[object]]


def parse_amount(text: str) -> float | None:
    """A separator before one or two final digits is decimal; other separators group digits."""
    match = re.search(r"(\d[\d ,.']*?)(?:[.,](\d\d?))? ?([KM]?)(?![\d ,.']*\d)", text)
    if match is None or texts.OCCLUDED in text:
        return None
    value = float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0"))
    return round(value * {"K": 1e3, "M": 1e6, "": 1}[match[3]], 2)


def detect_table(models: Models, image: Image.Image) -> list[Detection]:
    """Runs one pass over the image, and a second over the table at the optimal scale."""
    bounds = Box(0, 0, *image.size)
    scale = (FIRST_PASS_PIXELS / (image.width * image.height)) ** 0.5
    detections = models.detect_objects(image, bounds, scale, MIN_SCORE)
    stacks = [item.box for item in detections if item.object_class == ObjectClass.STACK]
    if not stacks:
        return detections
    height = statistics.median(box.height for box in stacks)
    if 0.8 < height * scale / OPTIMAL_DIGIT_HEIGHT < 1.3:
        return detections
    table = reduce(Box.union, stacks).expand(40 * height, 32 * height)
    region = Box(
        max(0, round(table.left)),
        max(0, round(table.top)),
        min(image.width, round(table.right)),
        min(image.height, round(table.bottom)),
    )
    return models.detect_objects(image, region, OPTIMAL_DIGIT_HEIGHT / height, MIN_SCORE)


def read_values(models: Models, image: Image.Image, detections: list[Detection]) -> Values:
    """Recognises the detections. Of overlapping amounts, only the highest score counts."""
    values: Values = defaultdict(list)
    amount_boxes: list[Box] = []
    for detection in detections:
        key = detection.object_class.name.lower()
        if detection.object_class in AMOUNT_CLASSES:
            if all(compute_overlap_fraction(box, detection.box) < 0.5 for box in amount_boxes):
                amount_boxes.append(detection.box)
                if amount := parse_amount(models.recognise_text(image, detection.box)[0]):
                    values[key].append(amount)
        elif detection.object_class == ObjectClass.CARD_RANK:
            card, probability = models.classify_card(image, detection.box)
            if card and probability >= MIN_PROBABILITY:
                values["hole_value" if detection.attribute > 0.5 else "board_value"].append(card)
        else:
            values[key].append(True)
    values["action_button"] = values["action_button"][:1]
    return values


def list_expected_values(label: dict[str, Any]) -> Values:
    """Leaves out each class that the label does not determine."""
    expected: Values = {}
    seats = label.get("seats") or []
    for key in ("stack", "bet"):
        if seats and all(key in seat for seat in seats):
            expected[key] = [seat[key] for seat in seats if seat[key]]
    if "pot" in label:
        expected["pot"] = [label["pot"]] if label["pot"] else []
    if "board" in label:
        expected["board_value"] = label["board"]
        expected["board_card"] = [True] * len(label["board"])
    if "dealer" in label:
        expected["dealer_button"] = [True] * (label["dealer"] is not None)
    if "hero_turn" in label:
        expected["action_button"] = [True] * label["hero_turn"]
    hands = {tuple(seat.get("cards") or ()) for seat in seats}
    hands = (hands | {tuple(label.get("hero_cards") or ())}) - {()}
    if "hero_cards" in label:
        expected["hole_value"] = [card for hand in hands for card in hand]
        expected["hole_card"] = [True] * len(expected["hole_value"])
    if seats and all("state" in seat for seat in seats):
        states = Counter(seat["state"] for seat in seats)
        expected["empty_seat"] = [True] * states["empty"]
        expected["plate"] = expected["name"] = [True] * (len(seats) - states["empty"])
        if "hero_cards" in label:
            expected["card_backs"] = [True] * (states["in_hand"] - len(hands))
    return expected


def save_overlay(image: Image.Image, detections: list[Detection], path: Path) -> None:
    """Writes a copy of `image` with each detection's box, class and score."""
    scale = 1000 / image.width
    overlay = image.resize((1000, round(image.height * scale)))
    draw = ImageDraw.Draw(overlay)
    for detection in detections:
        colour = f"hsl({detection.object_class * 139 % 360},100%,60%)"
        left, top, _, _ = box = detection.box.scale(scale, scale).to_pixels()
        draw.rectangle(box, None, colour)
        caption = f"{detection.object_class.name.lower()} {detection.score:.1f}"
        draw.text((left, top - 11), caption, colour)
    overlay.save(path, compress_level=1)


def evaluate_screenshots(models: Models, directories: list[Path], output: Path | None) -> None:
    """Prints each difference, and then the precision and recall of each class."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for directory in directories:
        frames = json.loads((directory / "labels.json").read_text(encoding="utf-8"))["frames"]
        for name, label in frames.items():
            image = Image.open(directory / name).convert("RGB")
            detections = detect_table(models, image)
            if output:
                save_overlay(image, detections, output / f"{Path(name).stem}.png")
            values = read_values(models, image, detections)
            for key, expected_values in list_expected_values(label).items():
                actual, expected = Counter(values[key]), Counter(expected_values)
                totals[key].update(
                    correct=(actual & expected).total(),
                    actual=actual.total(),
                    expected=expected.total(),
                )
                if actual != expected:
                    false, missed = (actual - expected).elements(), (expected - actual).elements()
                    print(f"{name} {key}: false {list(false)}, missed {list(missed)}")
    for key, counts in sorted(totals.items()):
        precision = f"{counts['correct']}/{counts['actual']}"
        print(f"{key:14} precision {precision:9} recall {counts['correct']}/{counts['expected']}")


def evaluate_synthetic_samples(models: Models) -> None:
    """Prints the accuracy on lines and card crops of a seed that training does not use."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)

    def count_result(kind: str, is_correct: bool, is_accepted: bool) -> None:
        is_wrong = is_accepted and not is_correct
        totals[kind].update(total=1, correct=is_correct, accepted=is_accepted, wrong=is_wrong)

    generator = lines.LineGenerator(Sampler("validation"))
    for _ in range(SYNTHETIC_SAMPLE_COUNT):
        line = generator.sample_line()
        text, probability = models.recognise_line(line.pixels)
        expected = "".join(texts.ALPHABET[index - 1] for index in line.classes)
        kind = "occluded line" if texts.OCCLUDED in expected else line.kind
        is_accepted = probability >= MIN_PROBABILITY and texts.OCCLUDED not in text
        count_result(kind, text == expected, is_accepted)
    samples = card_crops.generate_card_samples(Sampler("validation"))
    for pixels, classes in islice(samples, SYNTHETIC_SAMPLE_COUNT):
        rank, suit, probability = models.classify_crop(Image.fromarray(pixels))
        is_accepted = probability >= MIN_PROBABILITY and rank != card_crops.NO_RANK
        if classes[0] == card_crops.NO_RANK:
            count_result("not a card", rank == card_crops.NO_RANK, is_accepted)
        else:
            count_result("card", [rank, suit] == classes.tolist(), is_accepted)
    for kind, counts in sorted(totals.items()):
        print(f"{kind:14}", ", ".join(f"{key} {count:d}" for key, count in counts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", type=Path, nargs="*", help="each has a labels.json")
    parser.add_argument("--model-directory", type=Path, help="overrides the committed models")
    parser.add_argument("--output-directory", type=Path, help="receives annotated images")
    arguments = parser.parse_args()
    overrides = [arguments.model_directory] if arguments.model_directory else []
    models = Models(overrides + MODEL_DIRECTORIES)
    if arguments.directories:
        evaluate_screenshots(models, arguments.directories, arguments.output_directory)
    else:
        evaluate_synthetic_samples(models)


if __name__ == "__main__":
    main()
