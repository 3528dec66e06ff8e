import importlib
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from permsearch import InputError, PermsearchError, Strategy
from permsearch.registry import loader, plugins
from permsearch.registry.loader import PluginWarning, current
from tests.installing import install

SWAP = """
    def swap(size: int = 2):
        return PermutationPuzzle.from_cycles({"X": "(0 1)"}, goal=list(range(size)))

    @hookimpl
    def permsearch_puzzles():
        return {"swap": swap}
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of packages on the path, and a registry that has not looked at it yet."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(loader, "_loaded", [])
    yield tmp_path
    for module in tmp_path.glob("*.py"):
        sys.modules.pop(module.stem, None)


def hook(body, name="permsearch_puzzles"):
    return f"@hookimpl\ndef {name}():\n    {body}"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        (hook("return 1 / 0"), "ZeroDivisionError"),
        (hook("return {}", "permsearch_puzzle"), "did you mean permsearch_puzzles"),
        (hook("return ['a']"), "returned list, not a dict"),
        (hook("pass"), "returned NoneType"),
        (hook("return {'a': 3}"), "returned int for a"),
        (hook("return {'a:b': int}"), "the name 'a:b'"),
        (hook("return {'toml': int}", "permsearch_formats"), "write it like '.toml'"),
        ("@hookimpl\ndef permsearch_puzzles(register): pass", "register"),
        ("def permsearch_puzzles(): return {}", "lacks the decorator"),
        ("", "implements no hook"),
    ],
)
def test_a_broken_plugin_is_named_and_the_others_load(site, source, cause):
    install(site, "a_broken", source)
    install(site, "sound", SWAP)
    with pytest.warns(PluginWarning, match=r"a_broken \(a-broken\)") as caught:
        registry = current()
    assert [str(warning.message) for warning in caught] == registry.failures
    assert cause in registry.failures[0]
    assert registry.puzzle("swap:3").pieces.slots == 3
    assert registry.puzzle("diamond").name == "diamond"


@pytest.mark.parametrize("reference", ["nowhere:f", "lazy:missing", "lazy:__name__"])
def test_a_bad_lazy_reference_fails_only_when_used(site, reference):
    install(site, "lazy", hook(f"return {{'late': '{reference}'}}"))
    assert current().puzzle("diamond").name == "diamond"
    with pytest.raises(PermsearchError, match=r"puzzle late of the plugin lazy \(lazy\)"):
        current().puzzle("late")


def test_a_clash_names_both_plugins_even_under_one_entry_point_name(site):
    install(site, "one", SWAP, entry_point="same")
    install(site, "two", SWAP, entry_point="same")
    assert current().puzzle("diamond").name == "diamond"
    with pytest.raises(PermsearchError, match=r"swap .* same \(one\) and same \(two\)"):
        current().puzzle("swap")


def test_an_outside_name_takes_precedence_over_ours(site):
    install(site, "mine", hook("return {'bfs': object}", "permsearch_strategies"))
    with pytest.raises(PermsearchError, match=r"bfs of the plugin mine .* gave object"):
        current().strategy("bfs")


@pytest.mark.parametrize("text", [b"[permsearch]\nno equals sign", b"[permsearch]\n\xff = \xfe"])
def test_broken_metadata_of_another_package_does_not_stop_us(site, text):
    (site / "other-1.0.dist-info").mkdir()
    (site / "other-1.0.dist-info" / "entry_points.txt").write_bytes(text)
    assert current().puzzle("diamond").name == "diamond"


def test_a_factory_must_make_the_right_kind_of_thing(site):
    install(site, "odd", hook("return {'odd': lambda: 'text'}"))
    with pytest.raises(PermsearchError, match="gave str, not a Puzzle"):
        current().puzzle("odd")


def test_each_strategy_is_made_anew():
    for name in current().names("strategies"):
        assert isinstance(current().strategy(name), Strategy)
        assert current().strategy(name) is not current().strategy(name)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("dimond", "unknown puzzle 'dimond': did you mean diamond"),
        ("", "choose from diamond"),
        ("notes.txt", "must end in one of .toml"),
        ("some/diamond", "must end in"),
        (Path("diamond"), "must end in"),
        ("corner-rotation:1.5", "must be ROWSxCOLUMNS"),
        ("absent.toml", "absent.toml"),
    ],
)
def test_names_and_files_are_told_apart(spec, message):
    with pytest.raises(InputError, match=message):
        current().puzzle(spec)


def test_the_longest_suffix_picks_the_reader(site):
    reader = "lambda path: PermutationPuzzle.from_cycles({'X': '(0 1)'}, path.read_text())"
    install(site, "words", hook(f"return {{'.word.json': {reader}}}", "permsearch_formats"))
    (site / "a.WORD.json").write_text("abcd")
    assert current().puzzle(str(site / "a.WORD.json")).pieces.slots == 4
    with pytest.raises(InputError, match=r"b\.word\.json: No such file"):
        current().puzzle(site / "b.word.json")


@pytest.mark.parametrize("imported_first", [False, True])
def test_a_plugin_may_load_a_puzzle_while_it_loads(site, imported_first):
    install(
        site,
        "eager",
        "BASE = permsearch.load('diamond')\n"
        + hook("return {'copy': lambda: BASE, permsearch.load('diamond').name + '2': int}"),
    )
    if imported_first:
        importlib.import_module("eager")
    assert current().failures == []
    assert current().puzzle("copy").name == "diamond"
    assert "diamond2" in current().names("puzzles")


def test_threads_that_race_share_one_registry(site):
    install(site, "slow", "    import time; time.sleep(0.05)" + SWAP)
    with ThreadPoolExecutor(8) as pool:
        registries = list(pool.map(lambda _: current(), range(8)))
    assert all(registry is registries[0] for registry in registries)
    assert "swap" in registries[0].names("puzzles")


def test_plugins_agrees_with_the_standard_library(site, monkeypatch):
    install(site / "far", "hidden", "", entry_point="far")
    install(site / "near", "hidden", "", entry_point="near")
    install(site, "several", "")
    (site / "several-1.0.dist-info" / "entry_points.txt").write_text(
        "[console_scripts]\npermsearch = no\n\n[permsearch]\n# note\na=m:x.y [extra]\r\nb = m\n"
        "[permsearch.other]\nc = no\n"
    )
    monkeypatch.syspath_prepend(site / "far")
    monkeypatch.syspath_prepend(site / "near")
    ours = {(plugin.name, plugin.target) for plugin in plugins.installed()[1:]}
    assert ours == {(point.name, point.value) for point in entry_points(group="permsearch")}
    assert {"near", "a", "b"} <= dict(ours).keys()


def test_a_plugin_in_a_zip_file_is_found(site, monkeypatch):
    install(site / "loose", "zipped", SWAP)
    with zipfile.ZipFile(site / "bundle.zip", "w") as bundle:
        for path in (site / "loose").rglob("*"):
            bundle.write(path, path.relative_to(site / "loose"))
    monkeypatch.syspath_prepend(site / "bundle.zip")
    assert current().puzzle("swap").pieces.slots == 2
