# Hashes are part of the bundle format: changing one invalidates every stored model.

cdef extern from *:
    """
    #define JORL_BASE 0x9E3779B97F4A7C15ULL
    #define JORL_INVERSE_BASE 0xF1DE83E19937733DULL
    #define JORL_MIX_1 0xBF58476D1CE4E5B9ULL
    #define JORL_MIX_2 0x94D049BB133111EBULL
    #define JORL_UNMIX_1 0x96DE1B173F119089ULL
    #define JORL_UNMIX_2 0x319642B2D24D8EC3ULL
    """
    const u64 BASE "JORL_BASE"
    const u64 INVERSE_BASE "JORL_INVERSE_BASE"  # modulo 2**64
    const u64 MIX_1 "JORL_MIX_1"
    const u64 MIX_2 "JORL_MIX_2"
    const u64 UNMIX_1 "JORL_UNMIX_1"  # their inverses
    const u64 UNMIX_2 "JORL_UNMIX_2"


# A polynomial hash, so that the key of "sri lanka" follows from those of "sri" and "lanka"
# and equals that of "srilanka".
cdef struct Polynomial:
    u64 value
    u64 scale


cdef inline u64 mix(u64 x) noexcept nogil:
    x = (x ^ (x >> 30)) * MIX_1
    x = (x ^ (x >> 27)) * MIX_2
    return x ^ (x >> 31)


cdef inline u64 unmix(u64 x) noexcept nogil:
    x = (x ^ (x >> 31) ^ (x >> 62)) * UNMIX_2
    x = (x ^ (x >> 27) ^ (x >> 54)) * UNMIX_1
    return x ^ (x >> 30) ^ (x >> 60)


cdef inline u64 combine(u64 first, u64 second) noexcept nogil:
    return (first ^ (first >> 32)) * MIX_1 + second + 1


cdef inline u64 extend(u64 value, u32 character) noexcept nogil:
    return value * BASE + character


cdef inline u64 retract(u64 value, u32 character) noexcept nogil:
    return (value - character) * INVERSE_BASE


cdef inline u64 concatenate(u64 value, Polynomial tail) noexcept nogil:
    return value * tail.scale + tail.value


cdef inline Polynomial polynomial_of(const u32* characters, int length) noexcept nogil:
    cdef Polynomial result = Polynomial(0, 1)
    cdef int i
    for i in range(length):
        result = Polynomial(extend(result.value, characters[i]), result.scale * BASE)
    return result


cdef Polynomial polynomial(str text):
    cdef Polynomial result = Polynomial(0, 1)
    cdef Py_UCS4 character
    for character in text:
        result.value = extend(result.value, character)
        result.scale *= BASE
    return result


cpdef u64 hash_text(str text):
    """The 64-bit hash under which a word or a name is stored."""
    return mix(polynomial(text).value)
