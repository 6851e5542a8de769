# Turns the margins by which a mention won into probabilities.

cpdef enum:
    MARGIN_SCALE = 50

cdef enum:
    KNOWN_PROMINENCE = 60
    FAMOUS_PROMINENCE = 132


cpdef double squash(double margin) noexcept:
    """Margins grow without bound, while labels are never certain; asinh flattens the large ones."""
    return asinh(margin / <double>MARGIN_SCALE)


cpdef double fame_of(int prominence) noexcept:
    """From 0 for a mid-sized town or anything smaller, to 1 for a great city."""
    return min(1.0, max(0, prominence - KNOWN_PROMINENCE) / <double>(FAMOUS_PROMINENCE - KNOWN_PROMINENCE))


cpdef double sigmoid(double logit) noexcept nogil:
    return 1 / (1 + exp(-logit if logit > -50 else 50))


@cython.final
cdef class Curves:
    """Logistic curves, each an intercept and a slope. `fame` is what a great city adds to its link's logit."""

    cdef pair[double, double] linked_span, nil_span, link
    cdef double fame

    def __init__(self, linked_span, nil_span, link, double fame):
        self.linked_span, self.nil_span, self.link, self.fame = linked_span, nil_span, link, fame

    cpdef double span_probability(self, double margin, bint linked) noexcept:
        cdef pair[double, double] curve = self.linked_span if linked else self.nil_span
        return sigmoid(curve.first + curve.second * squash(margin))

    cpdef double link_probability(self, double margin, int prominence) noexcept:
        """The probability that a link is right, given that its span is."""
        return sigmoid(self.link.first + self.link.second * squash(margin) + self.fame * fame_of(prominence))

    cpdef double confidence(self, double span_margin, bint linked, double link_margin, int prominence) noexcept:
        """That both are right, to three decimals. Only a rule's mention has an infinite margin."""
        if span_margin == INFINITY:
            return 1
        cdef double probability = self.span_probability(span_margin, linked)
        if linked:
            probability *= self.link_probability(link_margin, prominence)
        return rint(1000 * probability) / 1000
