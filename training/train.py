"""Trains one network on generated samples, and writes NAME.pt and NAME.onnx."""

import argparse
import math
import time
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import torch

from networks import cards, detector, text
from optimiser import Optimiser
from sample_pool import POLL_INTERVAL_SECONDS, SamplePool

WARM_UP_STEPS = 100
# The fraction of the run over which the learning rate falls to zero.
DECAY_FRACTION = 0.7
LOG_COUNT = 20


@dataclass(frozen=True)
class Task:
    """`module` has `Network`, `generate_samples`, `compute_loss` and `export_network`."""

    module: ModuleType
    batch_size: int
    # The number of batches that the sample pool holds.
    pool_batch_count: int
    # Training waits for the workers rather than use each sample more often than this.
    max_reuse: float


TASKS = {
    "table_detector": Task(detector, 16, 600, 24),
    "card_classifier": Task(cards, 512, 600, 12),
    "text_recogniser": Task(text, 48, 2000, 5),
}


def train_network(arguments: argparse.Namespace) -> None:
    """Runs until `arguments.seconds` or `arguments.steps`, whichever comes first."""
    start = time.monotonic()
    task = TASKS[arguments.name]
    batch_size = arguments.batch_size or task.batch_size
    torch.set_num_threads(arguments.threads)
    pool = SamplePool(
        task.module.generate_samples,
        batch_size * task.pool_batch_count,
        arguments.workers,
        arguments.seed,
        arguments.device,
    )
    torch.manual_seed(arguments.seed)
    torch.set_float32_matmul_precision("high")
    torch.backends.cudnn.benchmark = True
    network = task.module.Network().to(arguments.device, memory_format=torch.channels_last)
    if arguments.resume:
        network.load_state_dict(torch.load(arguments.resume, arguments.device))
    optimiser = Optimiser(network)
    arguments.output_directory.mkdir(parents=True, exist_ok=True)
    path = arguments.output_directory / arguments.name
    step = 0
    log_count = 0
    recent_losses = []
    while True:
        progress = max((time.monotonic() - start) / arguments.seconds, step / arguments.steps)
        if progress >= 1:
            break
        pool.collect_chunks()
        if (step + 1) * batch_size > task.max_reuse * pool.produced_count:
            time.sleep(POLL_INTERVAL_SECONDS)
            continue
        step += 1
        losses = task.module.compute_loss(network, pool.sample_batch(batch_size))
        network.zero_grad()
        losses.sum().backward()
        schedule = min(step / WARM_UP_STEPS, 1, (1 - progress) / DECAY_FRACTION)
        optimiser.update_parameters(arguments.learning_rate * schedule)
        recent_losses.append(losses.detach())
        if progress * LOG_COUNT > log_count + 0.9:
            means = " ".join(f"{loss:.4f}" for loss in torch.stack(recent_losses).mean(0).tolist())
            print(f"{arguments.name}: step {step}, {pool.produced_count} samples, losses {means}")
            recent_losses.clear()
            log_count += 1
            torch.save(network.state_dict(), path.with_suffix(".pt"))
    torch.save(network.state_dict(), path.with_suffix(".pt"))
    task.module.export_network(network, path.with_suffix(".onnx"))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=TASKS)
    parser.add_argument("--seconds", type=float, default=math.inf, help="the maximum duration")
    parser.add_argument("--steps", type=int, default=100_000, help="the maximum number of steps")
    parser.add_argument("--output-directory", type=Path, default=Path("output"))
    parser.add_argument("--resume", type=Path, help="a NAME.pt whose weights start the run")
    parser.add_argument("--device", default="cuda", help="cuda or cpu")
    parser.add_argument("--workers", type=int, default=1, help="processes that generate samples")
    parser.add_argument("--threads", type=int, default=1, help="PyTorch's threads on the CPU")
    parser.add_argument("--batch-size", type=int)
    parser.add_argument("--learning-rate", type=float, default=0.003)
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


if __name__ == "__main__":
    train_network(parse_arguments())
