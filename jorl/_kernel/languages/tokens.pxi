# Cuts a word of another language further, where English rules left it whole.

# Other scripts' punctuation reads as its ASCII twin.
cdef unordered_map[u32, u32] TWIN_MARKS = {
    ord(mark): ord(twin)
    for twin, marks in {",": "、،؛", ".": "。۔।｡", "?": "؟¿", "!": "¡", "-": "・･＝", '"': "「」『』", "(": "【〈《", ")": "】〉》"}.items()
    for mark in marks
}


cdef int emit_foreign(Tokenizer post, int start, int end, u8 hashtag) except -1 nogil:
    cdef int at, stop, language = post.language_at[start]
    cdef Grammar* grammar = post.lexicons.grammar(language)
    if post.letters[start].script:
        while start < end:
            stop = script_end(post, start, end)
            if post.classes[start] == DIGIT:
                post.emit(start, stop, TokenKind.NUMBER, hashtag)
            elif stop - start > 2:
                emit_parts(post, start, stop, hashtag)
            else:
                emit_foreign_word(post, start, stop, hashtag)
            start = stop
        return end
    if hashtag and FEWEST_SPLIT_LETTERS <= end - start <= MAX_SPLIT_LETTERS and not grammar.only_known_names:
        return emit_parts(post, start, end, hashtag)
    if post.classes[start] == CASELESS and post.classes[end - 1] == DIGIT:
        stop = end
        while post.classes[stop - 1] == DIGIT:
            stop -= 1
        emit_foreign_word(post, start, stop, hashtag)
        return post.emit(stop, end, TokenKind.NUMBER, hashtag)
    for at in range(start + 1, end - 1):
        if not is_apostrophe(post.text[at]):
            continue
        if at - start <= MOST_AFFIX_LETTERS and grammar.elisions.count(word_hash(&post.letters[start], at - start)):
            emit_foreign_word(post, start, at + 1, hashtag)
            post.padded.back().is_elided = True
            start = at + 1
        elif grammar.has_apostrophe_suffixes and at - start > 1:
            emit_foreign_word(post, start, at, hashtag)
            return post.emit(at, end, TokenKind.PUNCTUATION, hashtag)
    return emit_foreign_word(post, start, end, hashtag)


cdef int script_end(Tokenizer post, int start, int end) noexcept nogil:
    """Where the run of one script, or of digits, ends. A long one is cut, which keeps time linear."""
    cdef int at = start + 1
    while at < min(end, start + MAX_SPLIT_LETTERS) and (
        post.classes[at] == COMBINING or post.classes[at] == post.classes[start] and post.letters[at].script == post.letters[start].script
    ):
        at += 1
    return at


cdef int emit_parts(Tokenizer post, int start, int end, u8 hashtag) except -1 nogil:
    cdef int ends[MAX_SPLIT_LETTERS]
    cdef int i, at = start
    for i in reversed(range(split_foreign(post.lexicons, post.language_at[start], &post.letters[start], &post.classes[start], end - start, ends))):
        at = emit_foreign_word(post, at, start + ends[i], hashtag)
    return end


cdef int emit_foreign_word(Tokenizer post, int start, int end, u8 hashtag) except -1 nogil:
    return post.push(spelling_of(&post.text[start], end - start, TokenKind.WORD, post.language_at[start]), start, end, TokenKind.WORD, hashtag)
