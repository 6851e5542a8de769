# Picks the few posts that may join two streets, for the reader in _places/locating/streets.

cdef enum:
    PAIRING = SAYS_AND | SAYS_SLASH | SAYS_WITH
    PLACING = SAYS_AT | SAYS_NEAR | SAYS_CORNER  # other words may come before these


cdef bint has_joined_core(StreetIndex index, const vector[Term]& terms, vector[Core]* cores) except -1:
    """A quick test that most posts fail, as it looks only after joining words."""
    cdef int at
    cdef u32 classes
    cdef bint is_joined = False
    cores.clear()
    for at in range(<int>terms.size()):
        classes = terms[at].classes
        if classes & SAYS_CORNER:
            return True
        if is_joined or classes & AFTER_HYPHEN:
            index.add_cores(terms, at, cores)
            if cores.size():
                return True
        is_joined = classes & (PAIRING | PLACING | SAYS_TO) or is_joined and (
            classes & (JOINS_STREETS | NAME_AFFIX | IS_FILLER) or classes_at(terms, at + 1) & IS_NUMERAL
        )
    return False


cdef bint has_phrase(StreetIndex index, const vector[Term]& terms, const vector[Core]& cores) noexcept:
    """It errs on the side of yes: the reader has the rules."""
    cdef int i, j, at, count = cores.size()
    cdef bint has_corner = False, are_adjacent, may_be_ends
    cdef u32 link
    if count < 2:
        return False
    for at in range(<int>terms.size()):
        has_corner |= terms[at].classes & SAYS_CORNER != 0
    for j in range(1, count):
        for i in range(j - 1, -1, -1):
            if cores[i].first + <int>LONGEST_CORE + <int>WIDEST_GAP < cores[j].first:
                break
            if not 0 <= cores[j].first - cores[i].stop <= <int>WIDEST_GAP:
                continue
            at = cores[j].first
            link = leading_classes(terms, &at, cores[i].stop)
            are_adjacent = at == cores[i].stop
            may_be_ends = are_adjacent and (link & (PAIRING | SAYS_TO) or terms[cores[j].first].classes & AFTER_HYPHEN)
            if may_be_ends and has_street_for_ends(index, cores, i, j):
                return True
            if has_corner and (are_adjacent or link & PLACING) or may_cross(terms, cores[i], cores[j], link, are_adjacent):
                if index.meet(cores[i], cores[j]):
                    return True
    return False


cdef bint has_street_for_ends(StreetIndex index, const vector[Core]& cores, int start, int end) noexcept:
    cdef int i
    for i in range(max(0, start - <int>WIDEST_GAP), min(<int>cores.size(), end + <int>WIDEST_GAP)):
        if (
            (cores[i].stop <= cores[start].first or cores[i].first >= cores[end].stop)
            and cores[i].strength > WEAK and cores[i].strength + cores[start].strength + cores[end].strength >= STRONG + PLAIN
            and index.meet(cores[i], cores[start]) and index.meet(cores[i], cores[end])
        ):
            return True
    return False


cdef inline u32 leading_classes(const vector[Term]& terms, int* at, int limit) noexcept:
    """Step back from a core over joining words and the parts of names, and return their classes."""
    cdef u32 classes, found = 0
    cdef int first = at[0]
    cdef bint is_prefix
    while at[0] > limit:
        classes = terms[at[0] - 1].classes
        # A road's number may have any prefix.
        is_prefix = at[0] == first and terms[first].classes & IS_NUMERAL and classes & IS_CAPITALISED
        if not (is_prefix or classes & (JOINS_STREETS | NAME_AFFIX | IS_FILLER)):
            break
        found |= classes
        at[0] -= 1
    return found


cdef inline bint may_cross(const vector[Term]& terms, Core first, Core second, u32 link, bint are_adjacent) noexcept:
    cdef int at = first.first
    if not (link & PLACING or link & PAIRING and are_adjacent):
        return False
    cdef u32 classes_before = leading_classes(terms, &at, max(0, at - 4))
    cdef bint is_led = classes_before & JOINS_STREETS
    cdef int is_at = classes_before & PLACING != 0
    # The weaker the names, the more the words around them must say.
    if first.strength + second.strength + is_at + are_adjacent < STRONG + PLAIN:
        return False
    if second.strength == WEAK and not link & PAIRING and (not are_adjacent or terms[second.first].classes & IS_NUMERAL):
        return False
    if first.strength == WEAK and not (is_led or classes_at(terms, first.first - 1) & IS_MARK):
        return False
    return second.strength > WEAK or is_at or classes_at(terms, second.stop) & (IS_MARK | AFTER_STOP | AFTER_HYPHEN)
