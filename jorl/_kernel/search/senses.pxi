# One name has one sense in a post, unless the post says otherwise.

cdef enum:
    NO_SENSE = -2  # beside a row, or NIL


cdef struct Sense:
    int name  # its key's first entry
    int left
    int row


@cython.final
cdef class Senses:
    """What the mentions of a first search settle: the senses of bound names, and the areas named."""

    cdef vector[Sense] given
    cdef vector[Sense] areas
    cdef bint has_hashtag_area

    cdef void clear(self) noexcept nogil:
        self.given.clear()
        self.areas.clear()
        self.has_hashtag_area = False

    cdef int sense_of(self, const Span* span) noexcept nogil:
        """The row that the name was last given before this span, else first given after it."""
        cdef int row = NO_SENSE
        cdef size_t i
        for i in range(self.given.size()):
            if self.given[i].name == span.entries.first and self.given[i].left != span.left:
                if row == NO_SENSE or self.given[i].left < span.left:
                    row = self.given[i].row
        return row
