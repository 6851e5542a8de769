# How a decoded post uses each word that could be a place, for adapting to a collection.

cdef packed struct Use:
    u64 key  # as written
    u64 name  # the key of the gazetteer's name that it matches, or 0
    u64 before  # the word
    float margin  # by how much it is more a place than none, on local scores
    int32_t row  # NIL for a mention with no link, and UNLINKED for no mention
    int32_t start
    int32_t end
    u8 case
    u8 follows_preposition
    u8 in_hashtag
    u8 is_settled  # the post's wording gives its row


cdef bytes list_uses(Scorer scorer, const vector[Step]& steps):
    """The mentions, and the names and name-like words that stand clear of them."""
    cdef Lattice lattice = scorer.lattice
    cdef const Span* span
    cdef int index, at, row
    cdef vector[int] mention_at = vector[int](lattice.count, -1)
    cdef vector[Use] uses
    cdef size_t i
    for i in range(steps.size()):
        if steps[i].segment == Segment.POI:
            for at in range(lattice.spans[steps[i].span].left, steps[i].token + 1):
                mention_at[at] = i
    for index in range(<int>lattice.spans.size()):
        span = &lattice.spans[index]
        at = mention_at[span.left]
        if at >= 0 and steps[at].span == index:
            row = row_of(scorer.candidates, steps[at].candidate)
        elif at < 0 and mention_at[span.right] < 0 and span.enclosing < 0 and (is_matched(span) or span.left == span.right):
            row = UNLINKED
        else:
            continue
        uses.push_back(Use(
            written_key(lattice, span), matched_key(lattice, span) if is_matched(span) else 0,
            lattice.tokens[span.left - 1].lexeme.word, place_margin(scorer, index), row,
            lattice.tokens[span.left].start, span.end, case_of(lattice, span),
            lattice.tokens[span.left - 1].lexeme.usage.word_class == WordClass.PREPOSITION,
            lattice.tokens[span.left].hashtag > 0,
            row >= NIL and is_matched(span) and is_settled_by_wording(scorer.candidates, index),
        ))
    return PyBytes_FromStringAndSize(<const char*>uses.data(), uses.size() * sizeof(Use))


cdef double place_margin(Scorer scorer, int index) except? -1:
    cdef const Span* span = &scorer.lattice.spans[index]
    cdef int i
    scorer.score_links(index)
    cdef double link = scorer.spans[index].nil.score
    for i in range(span.candidates.first, span.candidates.stop):
        link = max(link, scorer.links[i].score)
    # An unmatched span's `npoi` is the score of its tokens as O.
    return scorer.spans[index].poi + link - scorer.spans[index].npoi
