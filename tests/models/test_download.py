import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from desktop.errors import Cancelled
from desktop.inference.store import ModelStore, ModelUnavailable, Progress
from tests.models.hub import Fault, Hub
from tests.models.samples import encoder_files, write_gguf

NAME, FILE = "Qwen3-1.7B", "Qwen3-1.7B-Q4_K_M.gguf"
BEST = "Qwen3-4B-Instruct-2507"
PART = 1 << 18


@pytest.fixture
def content(hub: Hub, tmp_path: Path) -> bytes:
    data = write_gguf(tmp_path / "original.gguf", weights=PART).read_bytes()
    hub.publish(NAME, {FILE: data, "Qwen3-1.7B-Q8_0.gguf": b"another quantisation"})
    return data


def get(store: ModelStore, name: str = NAME, on_progress=lambda _: None, cancelled=lambda: False):
    return store.get(name, on_progress, cancelled)


def test_download_is_verified_and_reported(store, hub, content):
    seen: list[Progress] = []
    model = get(store, on_progress=seen.append)
    assert model.path == store.folder / FILE
    assert model.path.read_bytes() == content
    assert hub.downloads == [(FILE, 0)]
    assert seen[0] == Progress(NAME, "downloading", 0, len(content))
    assert seen[-1] == Progress(NAME, "verifying", len(content), len(content))
    assert not (store.folder / ".partial" / NAME).exists()


def test_installed_model_needs_no_network(store, hub, content):
    model, requests = get(store), hub.requests
    assert get(store) == model
    assert store.get_best("chat", print, lambda: False, print) == model
    assert hub.requests == requests


@pytest.mark.parametrize("silently", [False, True])
def test_download_cut_short_goes_on_from_there(store, hub, content, silently):
    hub.faults = [Fault(cut_after=PART, silently=silently)] * 3
    assert get(store).path.read_bytes() == content
    assert [start for _, start in hub.downloads] == [0, PART, 2 * PART, 3 * PART]


def test_failed_download_is_not_installed_and_resumes_later(store, hub, content):
    hub.faults = [Fault(cut_after=PART)] + [Fault(status=503)] * 3
    with pytest.raises(ModelUnavailable, match="503"):
        get(store)
    assert store.installed() == []
    assert get(store).path.read_bytes() == content
    assert hub.downloads[-1] == (FILE, PART)


def test_server_that_ignores_ranges(store, hub, content):
    hub.faults = [Fault(cut_after=PART), Fault(ignore_range=True)]
    assert get(store).path.read_bytes() == content


def test_modelscope_resumes_though_it_answers_a_range_with_200(store, hub, content):
    hub.faults = [Fault(cut_after=PART), Fault(status=200)]
    assert get(store).path.read_bytes() == content
    assert hub.downloads == [(FILE, 0), (FILE, PART)]


def test_a_file_that_fails_its_hash_is_fetched_anew_once(store, hub, content):
    hub.faults = [Fault(corrupt=True)] * 3
    with pytest.raises(ModelUnavailable, match="checksum"):
        get(store)
    assert store.installed() == []
    assert get(store).path.read_bytes() == content
    assert hub.downloads == [(FILE, 0)] * 4


def test_a_passing_failure_is_waited_out_and_brings_no_fallback(store, hub, content, monkeypatch):
    hub.publish(BEST, {f"{BEST}-Q4_K_M.gguf": content})
    waited = []
    monkeypatch.setattr(
        "desktop.inference.http.pause", lambda seconds, _cancelled: waited.append(seconds)
    )
    hub.listing_faults = [Fault(cut_after=1), Fault(status=429, retry_after="7")]
    past = "Wed, 21 Oct 2015 07:28:00 GMT"
    hub.faults = [Fault(status=503, retry_after=past), Fault(status=429, retry_after="240")]
    assert store.get_best("chat", lambda _: None, lambda: False, pytest.fail).spec.name == BEST
    assert waited == [0, 7, 0, 240]


@pytest.mark.parametrize("asked", ["86400", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_hub_that_asks_for_too_long_a_pause_is_given_up(store, hub, content, asked):
    hub.listing_faults = [Fault(status=429, retry_after=asked)]
    with pytest.raises(ModelUnavailable, match="429"):
        get(store)


def test_small_files_are_verified_too(store, hub):
    hub.publish("e5-small-v2", encoder_files())
    hub.faults = [Fault(corrupt=True)] * 5
    with pytest.raises(ModelUnavailable, match=r"config\.json does not match"):
        get(store, "e5-small-v2")
    assert store.installed() == []


def test_cancel_works_while_the_server_is_silent_and_keeps_the_part(store, hub, content):
    hub.faults = [Fault(cut_after=PART, stall=True)]
    seen: list[Progress] = []
    with pytest.raises(Cancelled):
        get(store, NAME, seen.append, lambda: bool(seen) and seen[-1].done >= PART)
    assert store.installed() == []
    assert get(store).path.read_bytes() == content
    assert hub.downloads == [(FILE, 0), (FILE, PART)]


def test_second_fetch_waits_for_the_first_and_downloads_nothing(store, hub, content):
    hub.faults = [Fault(cut_after=PART, stall=True)]
    with ThreadPoolExecutor() as pool:
        first = pool.submit(get, store)
        hub.stalled.wait()
        second = get(ModelStore(store.folder), on_progress=lambda _: hub.released.set())
        assert first.result() == second
    assert hub.downloads == [(FILE, 0)]


def test_full_disk_is_noticed_before_downloading(store, hub, content, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(ModelUnavailable, match="GB of free space"):
        get(store)
    assert hub.downloads == []


def test_truncated_copy_in_the_folder_is_replaced(store, content):
    store.folder.mkdir()
    (store.folder / FILE).write_bytes(content[:PART])
    assert get(store).path.read_bytes() == content


def test_folder_model_leaves_out_other_formats_and_stray_paths(store, hub):
    unwanted = {"onnx/config.json": b"{}", "pytorch_model.bin": b"0", "../stray.json": b"{}"}
    hub.publish("e5-small-v2", encoder_files() | unwanted)
    model = get(store, "intfloat/e5-small-v2")
    assert {name for name, _ in hub.downloads} == set(encoder_files())
    assert (model.path / "1_Pooling" / "config.json").is_file()
    assert (model.spec.query_prefix, model.spec.passage_prefix) == ("query: ", "passage: ")


def test_get_best_says_why_and_takes_the_next(store, content):
    causes: list[str] = []
    model = store.get_best("chat", lambda _: None, lambda: False, causes.append)
    assert model.spec.name == NAME
    assert causes[0] == f"{BEST} could not be fetched: 127.0.0.1 answered 403 Forbidden."
    assert causes[1:] == [store.fallback_note("chat")]
    assert f"{NAME} is only a fallback" in causes[1] and f"models get {BEST}" in causes[1]
    assert store.fallback_note("chat", memory=6 << 30) is None
    store.use(NAME)
    assert store.fallback_note("chat") is None


def test_get_best_with_nothing_reachable_says_what_to_do(store, hub):
    hub.shutdown()
    hub.server_close()
    causes: list[str] = []
    with pytest.raises(ModelUnavailable, match="HF_ENDPOINT"):
        store.get_best("rerank", lambda _: None, lambda: False, causes.append)
    assert ["could not be reached" in cause for cause in causes] == [True]


def test_cancel_does_not_fall_back(store, hub):
    with pytest.raises(Cancelled):
        store.get_best("chat", lambda _: None, lambda: True, pytest.fail)
    assert hub.requests == 0


def test_login_page_in_place_of_the_hub(store, hub):
    hub.login_page = True
    with pytest.raises(ModelUnavailable, match="did not answer as a model hub"):
        get(store)


@pytest.mark.parametrize(
    ("files", "cause"), [({"README.md": b""}, "no longer holds"), ({FILE: b"text"}, "not a GGUF")]
)
def test_repository_without_a_usable_model(store, hub, files, cause):
    hub.publish(NAME, files)
    with pytest.raises(ModelUnavailable, match=cause):
        get(store)
    assert not (store.folder / FILE).exists()


def test_unknown_name_lists_the_catalog(store, hub):
    with pytest.raises(ModelUnavailable, match="Qwen3-8B"):
        get(store, "no-such-model")
    assert hub.requests == 0
