import gzip
import zlib
from contextlib import suppress

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.ingest.compression import decompress
from agent_debugger.model.errors import Invalid, TooLarge

CODECS = {
    "gzip": ("GZIP", gzip.compress),
    "two gzip members": ("gzip", lambda plain: gzip.compress(plain[:3]) + gzip.compress(plain[3:])),
    "deflate": ("deflate", zlib.compress),
    "bare deflate": ("deflate", lambda plain: zlib.compress(plain, wbits=-15)),
    "zstd": ("zstd", zstandard.compress),
    "two zstd frames": ("zstd", lambda plain: zstandard.compress(plain[:3]) + zstandard.compress(plain[3:])),
}


@pytest.mark.parametrize("codec", CODECS)
@given(plain=st.binary(min_size=1, max_size=300))
def test_the_limit_is_exact(codec, plain):
    encoding, compress = CODECS[codec]
    assert decompress(compress(plain), encoding, len(plain)) == plain
    with pytest.raises(TooLarge):
        decompress(compress(plain), encoding, len(plain) - 1)


@pytest.mark.parametrize("codec", ["gzip", "deflate", "bare deflate", "zstd"])
def test_a_body_that_is_cut_short_is_never_taken_for_whole(codec):
    encoding, compress = CODECS[codec]
    body = compress(bytes(range(256)) * 1000)
    for length in range(1, len(body)):
        with pytest.raises(Invalid):
            decompress(body[:length], encoding, 1 << 20)


@given(st.sampled_from(list(CODECS.values())), st.integers(0, 60), st.binary(max_size=3), st.integers(0, 3))
def test_a_mangled_body_is_refused_or_within_the_limit(codec, at, added, removed):
    encoding, compress = codec
    body = compress(bytes(range(20)) * 50)
    with suppress(Invalid, TooLarge):
        assert len(decompress(body[:at] + added + body[at + removed :], encoding, 1000)) <= 1000


@given(st.lists(st.tuples(st.sampled_from([0, 1, 4070, 4096, 9000]), st.integers(0, 2)), max_size=3))
def test_gzip_members_and_their_padding_are_read_as_the_gzip_module_reads_them(members):
    body = b"".join(gzip.compress(b"x" * size, compresslevel=0) + bytes(padding) for size, padding in members)
    assert decompress(body, "gzip", 1 << 20) == gzip.decompress(body)
