"""Runs an encoder's linear layers in 8-bit integers, where the result agrees with the original."""

import ctypes
import mmap
import sys
import warnings
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from desktop.bundled import GUIDE
from desktop.language import weight

_ENGINES = ("x86", "fbgemm", "onednn")
"""On ARM, torch's integer kernels were not measured, so floats stay."""
_SMOOTHING = 0.6
_LEAST_AGREEMENT = 0.98
_PAGE_OUT = 21  # MADV_PAGEOUT
_SAMPLES_PER_LANGUAGE = 6
_SAMPLE_WEIGHT = 300


class _Smoothed(torch.nn.Module):  # type: ignore[misc]
    """A linear layer whose few very large inputs are scaled down, and their weights up.

    Those inputs would otherwise use up the 8 bits: the mean cosine to the original vectors is
    0.96 without this, and 0.997 with it.
    """

    def __init__(self, layer: Any, peaks: Any) -> None:
        super().__init__()
        scale = (peaks / peaks.median().clamp(min=1e-6)).clamp(min=1) ** _SMOOTHING
        self.layer = deepcopy(layer)
        self.layer.weight.data *= scale
        self.shrink = 1 / scale

    def forward(self, inputs: Any) -> Any:
        return self.layer(inputs * self.shrink)


def use_int8(model: Any, run: Callable[[Sequence[str]], NDArray[np.float32]]) -> bool:
    """Convert the model in place, or leave it as it is. `run` gives its output for some texts."""
    if torch.backends.quantized.engine not in _ENGINES:
        return False
    samples = _samples()
    calibration, check = samples[::2], samples[1::2]
    expected = run(check)
    peaks = _input_peaks(model, lambda: run(calibration))
    originals = {name: model.get_submodule(name) for name in peaks}
    # After a gate, as in ModernBERT, a few tokens have inputs that no scale by column tames.
    narrowing = {n for n, layer in originals.items() if layer.in_features > layer.out_features}
    try:
        for name, layer in originals.items():
            model.set_submodule(name, _quantised(_Smoothed(layer, peaks[name])))
        for floats in (set(), narrowing):
            for name in floats:
                model.set_submodule(name, originals[name])
            if originals.keys() - floats and _agreement(expected, run(check)) >= _LEAST_AGREEMENT:
                for name in originals.keys() - floats:
                    _page_out(originals[name].weight)
                return True
    except (RuntimeError, AttributeError, TypeError):
        pass  # Some architectures read a layer's weights themselves.
    for name, layer in originals.items():
        model.set_submodule(name, layer)
    return False


def _page_out(weights: Any) -> None:
    """The floats lie in a mapped file that other layers keep open: 85 MB for a small model."""
    if sys.platform == "linux":
        start = weights.data_ptr() // mmap.PAGESIZE * mmap.PAGESIZE
        advise = ctypes.CDLL(None).madvise
        advise(ctypes.c_void_p(start), ctypes.c_size_t(weights.nbytes), _PAGE_OUT)


def _samples() -> list[str]:
    samples = []
    for path in GUIDE:
        text = path.read_text("utf-8")
        size = _SAMPLE_WEIGHT * len(text) // weight(text)
        step = len(text) // _SAMPLES_PER_LANGUAGE
        samples += [text[at * step :][:size] for at in range(_SAMPLES_PER_LANGUAGE)]
    return samples


def _input_peaks(model: Any, run: Callable[[], object]) -> dict[str, Any]:
    """For each linear layer that runs, the largest value that each of its inputs takes."""
    peaks: dict[str, Any] = {}

    def note(name: str, _layer: object, inputs: Any) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[name] = torch.maximum(peak, peaks.get(name, peak))

    hooks = [
        layer.register_forward_pre_hook(partial(note, name))
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear)
    ]
    try:
        run()
    finally:
        for hook in hooks:
            hook.remove()
    return peaks


def _quantised(module: Any) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Deprecated in favour of torchao; torch is pinned.
        from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

        settings = {torch.nn.Linear: per_channel_dynamic_qconfig}
        return quantize_dynamic(module, settings, inplace=True)


def _agreement(expected: NDArray[np.float32], found: NDArray[np.float32]) -> float:
    """Return a cosine around the mean: some models put every text within a narrow band."""
    mean = expected.mean(axis=0)
    first, second = (expected - mean).ravel(), (found - mean).ravel()
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-12))
