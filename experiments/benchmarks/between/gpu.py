"""Sorting from host array to host array: NumPy against the library that $RIVAL names."""

import os
from typing import Any

import numpy


def setup(n: int) -> Any:
    return numpy.random.rand(n)


def with_cupy(x: Any) -> Any:
    import cupy

    return cupy.sort(cupy.asarray(x)).get()


def with_torch(x: Any) -> Any:
    import torch

    return torch.from_numpy(x).cuda().sort().values.cpu().numpy()


RIVAL = os.environ["RIVAL"]
alternatives = {"numpy": numpy.sort, RIVAL: {"cupy": with_cupy, "torch": with_torch}[RIVAL]}
