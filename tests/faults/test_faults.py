"""A short, seeded `python -m bench.faults`."""

import random
import sys

import pytest

from bench.faults import mishaps
from bench.faults.__main__ import play

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It changes the limits of a running process.")


def test_kills_lose_and_double_nothing():
    assert play(mishaps.KILLS, random.Random(1))


def test_nor_does_a_full_disk_or_a_spoilt_index():
    assert play([mishaps.fill_the_disk, mishaps.delete_derived, mishaps.damage_derived], random.Random(2))
