# distutils: language = c++
# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
"""One extension built from files of one job each, so that the compiler can inline across them.

Stored arrays arrive as little-endian bytes. Each constructor checks every size and index once;
the loops then run unchecked. They need the GIL only to ask Python about a character, an escape or a
country that they meet for the first time.
"""

cimport cython
from cython.operator cimport dereference
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from cpython.object cimport PyObject_GenericSetAttr, PyTypeObject
from libc.math cimport asin, asinh, ceil, cos, exp, log, rint, sin, sqrt, INFINITY, isfinite
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset, strlen
from libcpp.algorithm cimport reverse, sort
from libcpp.string cimport string
from libcpp.unordered_map cimport unordered_map
from libcpp.unordered_set cimport unordered_set
from libcpp.utility cimport pair
from libcpp.vector cimport vector

ctypedef uint8_t u8
ctypedef uint16_t u16
ctypedef uint32_t u32
ctypedef uint64_t u64

include "base/machine.pxi"
include "base/hashing.pxi"
include "base/arrays.pxi"
include "base/rules.pxi"
include "text/characters.pxi"
include "text/folding.pxi"
include "text/word_folding.pxi"
include "text/escapes.pxi"
include "gazetteer/places.pxi"
include "gazetteer/geometry.pxi"
include "gazetteer/typos.pxi"
include "languages/letters.pxi"
include "languages/affixes.pxi"
include "languages/lexicons.pxi"
include "text/lexeme.pxi"
include "text/lexeme_cache.pxi"
include "text/vocabulary.pxi"
include "text/hashtags.pxi"
include "text/tokenizer.pxi"
include "text/tagger.pxi"
include "languages/identification.pxi"
include "languages/description.pxi"
include "languages/splitting.pxi"
include "languages/tokens.pxi"
include "crf/chain.pxi"
include "crf/names.pxi"
include "gazetteer/phrases.pxi"
include "features/templates.pxi"
include "features/weights.pxi"
include "features/feature_set.pxi"
include "features/slots.pxi"
include "search/lookahead.pxi"
include "search/lattice.pxi"
include "search/binding.pxi"
include "languages/matching.pxi"
include "languages/spans.pxi"
include "languages/completion.pxi"
include "search/support.pxi"
include "search/senses.pxi"
include "search/priors.pxi"
include "search/corrections.pxi"
include "search/candidates.pxi"
include "features/recognition.pxi"
include "features/semantics.pxi"
include "features/linking.pxi"
include "features/context.pxi"
include "features/languages.pxi"
include "search/scorer.pxi"
include "search/pruning.pxi"
include "search/link_priors.pxi"
include "search/beam.pxi"
include "search/margins.pxi"
include "search/revision.pxi"
include "answers/curves.pxi"
include "answers/records.pxi"
include "answers/findings.pxi"
include "answers/rulebook.pxi"
include "answers/json_lines.pxi"
include "locating/words.pxi"
include "locating/cues.pxi"
include "locating/extents.pxi"
include "locating/relevance.pxi"
include "locating/facts.pxi"
include "locating/main_place.pxi"
include "locating/street_words.pxi"
include "locating/street_index.pxi"
include "locating/street_selection.pxi"
include "search/decoder.pxi"
include "search/uses.pxi"
include "search/labeled_uses.pxi"
include "search/inspection.pxi"
include "learning/perceptron.pxi"
