# An area that is named right after a place binds it: "Mati, Greece", "East Village in Calgary".
# This file finds the wording. Whether the two are place and area, or peers in a list, is for the
# weights to say.

cdef enum:
    MOST_BINDING_ROWS = 48  # the United States have 31 Washington Counties
    LEAST_PROMINENCE_OF_A_BINDING_TOWN = 36
    KM_AROUND_A_TOWN = 25
    KM_AROUND_A_COUNTY = 15

cdef enum:
    # What stands between two names.
    NO_JOINT
    COMMA_JOINT
    IN_JOINT
    SPACE_JOINT
    BRACKET_JOINT
    LIST_JOINT  # "and", "or", "&", "/" or a line break

cdef enum:
    # Where a row lies, for the area that binds its span.
    BEYOND_AREA
    AROUND_AREA  # near enough, where parents cannot tell
    IN_AREA

cdef enum:
    # Kinds, by their size.
    WIDER_THAN_STATE
    STATE_SIZED
    COUNTY_SIZED
    TOWN_SIZED
    OTHER_SIZED

cdef u64 IN = hash_text("in"), OR = hash_text("or"), THE = hash_text("the"), OPENING_BRACKET = hash_text("(")


cdef struct Binding:
    int area  # the span that binds this one, or -1
    u8 joint
    u8 area_size
    u8 in_list  # the two names stand among others
    u8 best_placement  # of this span's rows
    u8 binds_match  # it is the area of a span that the gazetteer has
    u8 is_mention  # in the first search
    u64 holding  # as an area: a bit for each of its entries that holds a row of the span before it
    int next_name  # the token after the joint that follows it, or -1
    u8 next_joint
    u32 plural  # the category that closes its list: "Cleveland and McClain counties"


cdef inline int size_of(int kind) noexcept nogil:
    return max(0, min(kind - Kind.COUNTRY, <int>OTHER_SIZED))


cdef inline bint separates_names(const Token* token) noexcept nogil:
    return token.lexeme.word in (COMMA, AND, OR, AMPERSAND, SLASH)


cdef inline bint ends_line(const Token* token) noexcept nogil:
    return token.starts_line and token.lexeme.word == FULL_STOP


cdef inline int token_after(Lattice lattice, const Span* span) noexcept nogil:
    """It passes over the full stop of an abbreviation."""
    return span.right + 1 + (span.end > lattice.tokens[span.right].end)


cdef int read_joint(Lattice lattice, int* at) noexcept nogil:
    """The joint that starts at this token. `at` moves to the token after it."""
    cdef const Token* token = &lattice.tokens[at[0]]
    cdef u64 word = token.lexeme.word
    cdef int joint = SPACE_JOINT
    if at[0] >= lattice.count:
        return NO_JOINT
    if word == COMMA:
        joint = COMMA_JOINT
        if token[1].lexeme.word in (AND, AMPERSAND, IN) and not (token[1].lexeme.word == IN and is_written_as_code(token + 1)):
            at[0] += 1
            return read_joint(lattice, at)
    elif word in (AND, OR, AMPERSAND, SLASH, IN) and is_written_as_code(token) and lattice.casing != CASING_UPPER:
        return SPACE_JOINT
    elif word in (AND, OR, AMPERSAND, SLASH) or ends_line(token):
        joint = LIST_JOINT
    elif word == IN:
        joint = IN_JOINT
    elif word == OPENING_BRACKET:
        joint = BRACKET_JOINT
    elif token.kind != TokenKind.WORD:
        return NO_JOINT
    at[0] += joint != SPACE_JOINT
    if joint != SPACE_JOINT:
        # "in the Philippines", "in eastern Greece"
        for _ in range(2):
            token = &lattice.tokens[at[0]]
            at[0] += at[0] < lattice.count and lattice.longest_match[at[0]] < 0 and token.lexeme.word == THE or (
                token.lexeme.usage.word_class == WordClass.DIRECTION and at[0] + 1 < lattice.count
                and lattice.longest_match[at[0] + 1] >= 0 and match_end(lattice, at[0]) <= at[0]
            )
    return joint if at[0] < lattice.count else NO_JOINT


cdef inline int match_end(Lattice lattice, int left) noexcept nogil:
    return lattice.spans[lattice.longest_match[left]].right if lattice.longest_match[left] >= 0 else -1


cdef inline bint can_bind(Places places, const Entry* entry) noexcept nogil:
    cdef const Row* row = &places.rows[entry.row]
    return entry.form <= Form.CODE and (row.kind <= Kind.COUNTY or row.kind == Kind.ISLAND or (
        row.kind == Kind.CITY and entry.priority >= LEAST_PROMINENCE_OF_A_BINDING_TOWN
    ))


cdef inline bint is_name_like(const Token* token) noexcept nogil:
    return token.kind == TokenKind.WORD and not is_function_word(token.lexeme) and (
        token.lexeme.shape >= SHAPE_TITLE or not token.lexeme.is_plain
    )


cdef int placement_in(Places places, int area, int row) noexcept nogil:
    cdef int kind = places.rows[area].kind
    cdef const Row* place = &places.rows[row]
    cdef double reach_km
    if places.contains(area, row):
        return IN_AREA
    if row == area or Kind.COUNTRY <= place.kind <= min(kind, <int>Kind.COUNTY):
        return BEYOND_AREA
    if kind in (Kind.COUNTRY, Kind.STATE):
        # Rivers and roads cross borders; a town with a parent does not.
        if place.parent >= 0 and place.kind not in (Kind.REGION, Kind.NATURE, Kind.STREET):
            return BEYOND_AREA
        reach_km = 0
    else:
        reach_km = KM_AROUND_A_COUNTY if kind == Kind.COUNTY else KM_AROUND_A_TOWN
    reach_km += 1.3 * places.radius_km(area) + places.radius_km(row)
    # A degree of latitude is 111 km: most rows are ruled out without trigonometry.
    if abs(<double>place.lat - places.rows[area].lat) * 111e-7 > reach_km or places.km_between(area, row) > reach_km:
        return BEYOND_AREA
    return AROUND_AREA if kind <= Kind.COUNTY else IN_AREA


@cython.final
cdef class Bindings:
    cdef Lattice lattice
    cdef vector[Binding] items  # parallel to the spans

    def __init__(self, Lattice lattice not None):
        self.lattice = lattice

    cdef int build(self, bint is_used) except -1 nogil:
        cdef const Span* span
        cdef int at, joint
        cdef size_t i
        self.items.resize(self.lattice.spans.size())
        for i in range(self.items.size()):
            span = &self.lattice.spans[i]
            at = token_after(self.lattice, span)
            joint = read_joint(self.lattice, &at)
            self.items[i] = Binding(-1, NO_JOINT, 0, False, BEYOND_AREA, False, False, 0, -1 if joint == NO_JOINT else at, joint, 0)
            if is_used and (is_matched(span) or looks_like_name(&self.lattice.tokens[span.right])):
                self.bind(span, &self.items[i])
        for i in range(self.items.size()):
            if self.items[i].area >= 0 and is_matched(&self.lattice.spans[i]):
                self.items[self.items[i].area].binds_match = True
        return 0

    cdef void bind(self, const Span* span, Binding* binding) noexcept nogil:
        cdef int i, at = binding.next_name, joint = binding.next_joint
        cdef const Span* area
        if joint in (COMMA_JOINT, LIST_JOINT, SPACE_JOINT):
            binding.plural = self.closing_plural(span)
        if joint in (NO_JOINT, LIST_JOINT) or self.lattice.longest_match[at] < 0 or self.lattice.tokens[at].starts_line and joint == SPACE_JOINT:
            return
        area = &self.lattice.spans[self.lattice.longest_match[at]]
        for i in range(area.entries.first, min(area.entries.stop, area.entries.first + self.lattice.limits.areas_per_span)):
            if can_bind(self.lattice.places, &self.lattice.places.entries[i]):
                binding.area, binding.joint = self.lattice.longest_match[at], joint
                binding.area_size = size_of(self.lattice.places.rows[self.lattice.places.entries[i].row].kind)
                binding.in_list = joint == COMMA_JOINT and self.list_goes_on(area)
                return

    cdef bint list_goes_on(self, const Span* area) noexcept nogil:
        """Whether a name follows that is not just the area around this one."""
        cdef int at = token_after(self.lattice, area), joint = read_joint(self.lattice, &at)
        if joint not in (COMMA_JOINT, LIST_JOINT) or ends_line(&self.lattice.tokens[at - 1]):
            return False
        if self.lattice.longest_match[at] < 0 or not is_name_like(&self.lattice.tokens[at]):
            return False
        return joint == LIST_JOINT or not self.lattice.places.contains(
            self.lattice.best_entry(self.lattice.longest_match[at]).row, self.lattice.places.entries[area.entries.first].row
        )

    cdef u32 closing_plural(self, const Span* span) noexcept nogil:
        cdef const Token* token = &self.lattice.tokens[span.left - 1]
        cdef bint is_list = separates_names(token)
        cdef int at
        for at in range(span.right + 1, min(self.lattice.count, span.right + self.lattice.limits.context_tokens)):
            token = &self.lattice.tokens[at]
            if token.lexeme.singular:
                return token.lexeme.singular if is_list and not separates_names(token - 1) else 0
            is_list |= separates_names(token)
            if token.starts_line or not (is_name_like(token) or separates_names(token) or joins_words(token)):
                break
        return 0

    cdef int place(self, int span, int row) noexcept nogil:
        """Where a row of this span lies, for the best-fitting sense of its area. The senses that hold it are noted."""
        cdef Binding* binding = &self.items[span]
        cdef Range entries = self.lattice.spans[binding.area].entries
        cdef int i, placement, best = BEYOND_AREA
        for i in range(min(entries.stop - entries.first, <int>MOST_BINDING_ROWS)):
            if can_bind(self.lattice.places, &self.lattice.places.entries[entries.first + i]):
                placement = placement_in(self.lattice.places, self.lattice.places.entries[entries.first + i].row, row)
                self.items[binding.area].holding |= <u64>(placement != BEYOND_AREA) << i
                best = max(best, placement)
        binding.best_placement = max(binding.best_placement, best)
        return best

    cdef inline bint holds(self, int span, int entry) noexcept nogil:
        """Whether this entry of an area's span holds a row of the span that it binds."""
        cdef int offset = entry - self.lattice.spans[span].entries.first
        return offset < MOST_BINDING_ROWS and (self.items[span].holding >> offset) & 1

    cdef inline bint is_bound(self, int span) noexcept nogil:
        """By an area that the first search took for a place."""
        return self.items[span].area >= 0 and self.items[self.items[span].area].is_mention
