# distutils: language = c++
# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
"""One extension built from files of one job each, so that the compiler can inline across them.

Stored arrays arrive as little-endian bytes. Each constructor checks every size and index once;
the loops then run unchecked.
"""

cimport cython
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from libc.math cimport asin, cos, exp, sin, sqrt, INFINITY, isfinite
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset
from libcpp.algorithm cimport reverse
from libcpp.utility cimport pair
from libcpp.vector cimport vector

ctypedef uint8_t u8
ctypedef uint16_t u16
ctypedef uint32_t u32
ctypedef uint64_t u64

include "hashing.pxi"
include "arrays.pxi"
include "characters.pxi"
include "places.pxi"
include "typos.pxi"
include "vocabulary.pxi"
include "hashtags.pxi"
include "tokenizer.pxi"
include "tagger.pxi"
include "chain.pxi"
include "names.pxi"
include "phrases.pxi"
include "lattice.pxi"
include "candidates.pxi"
include "templates.pxi"
include "recognition_features.pxi"
include "link_features.pxi"
include "scorer.pxi"
include "beam.pxi"
include "margins.pxi"
include "decoder.pxi"
include "perceptron.pxi"
