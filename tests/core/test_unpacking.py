import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jorl._core.arrays import are_equal, occurrences
from jorl._core.bundle import read_bundle, read_shipped
from jorl._core.unpacking import unpack_in_place
from jorl._entities.recognisers import DEFAULT_RECOGNISERS
from jorl._places.model import SHIPPED

VALUES = st.recursive(
    st.none() | st.integers(-(2**63), 2**63) | st.text() | st.binary(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


@given(VALUES)
def test_it_unpacks_as_msgpack_does(value):
    assert unpack_in_place(memoryview(msgpack.packb(value))) == value


@pytest.mark.parametrize("length", [0, 255, 256, 70_000])
@pytest.mark.parametrize("fields", [1, 20])
def test_arrays_are_views(length, fields):
    part = {str(x): bytes([x]) * length for x in range(fields)}
    packed = msgpack.packb({"part": part, "after": [1]})
    unpacked = unpack_in_place(memoryview(packed))
    assert unpacked == {"part": part, "after": [1]}
    assert all(x.obj is packed for x in unpacked["part"].values())


def test_whatever_is_cut_off_or_added_is_refused():
    packed = msgpack.packb({"a": {"b": b"x" * 300, "c": [1, "d"], "e": b"yz"}})
    for damaged in (*(packed[:at] for at in range(len(packed))), packed + b"\0", b"\x81\x90\x01"):
        with pytest.raises((ValueError, msgpack.UnpackException)):
            unpack_in_place(memoryview(damaged))


@pytest.mark.parametrize("path", [*SHIPPED, DEFAULT_RECOGNISERS], ids=lambda path: path.name)
def test_shipped_files_have_the_checksums_that_loading_takes_on_trust(path):
    assert read_bundle(path.read_bytes(), path.name, "").keys() == read_shipped(path)[1].keys()


@pytest.mark.parametrize("at", [0, 2**18 - 2, 2**18 - 1, 2**18])
def test_a_search_of_a_view_finds_each_start_once(at):
    assert list(occurrences(memoryview(bytes(at) + b"aaa"), b"aa")) == [at, at + 1]


@pytest.mark.parametrize(("end", "expected"), [(b"a", True), (b"b", False), (b"", False)])
def test_views_are_compared_to_their_ends(end, expected):
    assert are_equal(memoryview(bytes(2**18) + b"a"), bytes(2**18) + end) == expected
