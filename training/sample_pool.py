"""A ring buffer of samples on the training device, which worker processes keep refilling."""

import mmap
import multiprocessing
import os
import time
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from synthesis.sampler import Sampler

# Arrays whose shapes and types are the same in every sample.
Sample = tuple[NDArray[Any], ...]
SampleGenerator = Callable[[Sampler], Iterator[Sample]]

SLOTS_PER_WORKER = 4
CHUNK_BYTES = 2_000_000
POLL_INTERVAL_SECONDS = 0.005


def allocate_shared(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Allocates a zeroed array that forked processes share."""
    memory = mmap.mmap(-1, int(np.prod(shape)) * dtype.itemsize)
    return np.frombuffer(memory, dtype).reshape(shape)


class SamplePool:
    """Each worker fills its own staging slots; `collect_chunks` copies full ones to the device.

    Create it before the first use of CUDA, because it forks.
    """

    def __init__(
        self, generate: SampleGenerator, capacity: int, worker_count: int, seed: int, device: str
    ) -> None:
        example = next(generate(Sampler(seed)))
        self.chunk_size = max(1, CHUNK_BYTES // sum(array.nbytes for array in example))
        self.capacity = max(1, capacity // self.chunk_size) * self.chunk_size
        self.produced_count = 0
        self.device = device
        slots = (worker_count, SLOTS_PER_WORKER)
        self.is_full = allocate_shared(slots, np.dtype(np.bool_))
        self.staging = [
            allocate_shared((*slots, self.chunk_size, *array.shape), array.dtype)
            for array in example
        ]
        for index in range(worker_count):
            multiprocessing.get_context("fork").Process(
                target=self.run_worker,
                args=(generate, index, Sampler(f"{seed}/{index}")),
                daemon=True,
            ).start()
        examples = [torch.from_numpy(array.copy()) for array in example]
        self.tensors = [
            tensor.new_empty((self.capacity, *tensor.shape), device=device) for tensor in examples
        ]

    def run_worker(self, generate: SampleGenerator, worker_index: int, random: Sampler) -> None:
        """Fills slots until the process ends. A degenerate sample is reported and skipped."""
        if self.device != "cpu":
            # The process that feeds the GPU must not wait for a core.
            os.nice(5)
        samples = generate(random)
        while True:
            free_slots = np.flatnonzero(~self.is_full[worker_index])
            if not len(free_slots):
                time.sleep(POLL_INTERVAL_SECONDS)
                continue
            try:
                for row in range(self.chunk_size):
                    for staging, array in zip(self.staging, next(samples), strict=True):
                        staging[worker_index, free_slots[0], row] = array
            except (ValueError, ZeroDivisionError):
                traceback.print_exc(limit=-2)
                samples = generate(random)
                continue
            self.is_full[worker_index, free_slots[0]] = True

    def collect_chunks(self) -> None:
        """Overwrites the oldest samples with those of every full slot."""
        for worker_index, slot in np.argwhere(self.is_full):
            start = self.produced_count % self.capacity
            for tensor, staging in zip(self.tensors, self.staging, strict=True):
                chunk = torch.from_numpy(staging[worker_index, slot])
                tensor[start : start + self.chunk_size].copy_(chunk, non_blocking=True)
            self.produced_count += self.chunk_size
            self.is_full[worker_index, slot] = False

    def sample_batch(self, size: int) -> list[Tensor]:
        """Draws `size` samples uniformly, with replacement."""
        count = min(self.produced_count, self.capacity)
        indexes = torch.randint(count, (size,), device=self.tensors[0].device)
        return [tensor[indexes] for tensor in self.tensors]
