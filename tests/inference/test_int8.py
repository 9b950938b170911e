import numpy as np
import pytest
import torch

from desktop.inference.encoders import int8

pytestmark = pytest.mark.skipif(
    torch.backends.quantized.engine not in int8._ENGINES, reason="int8 is used on x86 only"
)


def encoder():
    """One input is a hundred times the others, as a few are in real models."""
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(64, 32))
    model[0].weight.data[:, 0] /= 100

    def run(texts):
        inputs = np.array([np.random.default_rng([*t.encode()]).normal(size=64) for t in texts])
        inputs[:, 0] = 100
        with torch.inference_mode():
            return model(torch.tensor(inputs, dtype=torch.float32)).numpy()

    return model, run


def test_a_converted_model_agrees_with_the_original():
    model, run = encoder()
    before = run(["one", "two"])
    assert int8.use_int8(model, run)
    assert not np.array_equal(before, run(["one", "two"]))
    assert np.corrcoef(before.ravel(), run(["one", "two"]).ravel())[0, 1] > 0.99


def test_a_model_that_would_disagree_is_left_as_it_is(monkeypatch):
    monkeypatch.setattr(int8, "_SMOOTHING", 0)
    model, run = encoder()
    before = run(["one", "two"])
    assert not int8.use_int8(model, run)
    assert np.array_equal(before, run(["one", "two"]))


def test_a_narrowing_layer_that_disagrees_stays_in_floats_alone(monkeypatch):
    monkeypatch.setattr(int8, "_SMOOTHING", 0)
    model, run = encoder()
    first, last = model[0], torch.nn.Linear(32, 64)
    assert int8.use_int8(model.append(last), run)
    assert model[0] is first and model[1] is not last
