# Folds a word as `Folding.fold` and `squeeze` do, but without Python, which is asked once about each character.

cdef struct FoldedCharacter:
    Range word  # in `WordFolder.pool`
    Range key
    bint may_move  # it has a mark that decomposing sorts among its neighbours' marks


@cython.final
cdef class WordFolder:
    cdef Folding word_folding, key_folding
    cdef unordered_map[u32, FoldedCharacter] known
    cdef vector[u32] pool
    # Of the last word:
    cdef vector[u32] word, key

    def __init__(self, Folding word_folding not None, Folding key_folding not None):
        self.word_folding, self.key_folding = word_folding, key_folding

    cdef int fold(self, const u32* characters, int length) except -1 nogil:
        cdef u32 code, all_codes = 0
        cdef int i
        self.word.clear()
        self.key.clear()
        for i in range(length):
            all_codes |= characters[i]
        if all_codes >= 128:
            return self.fold_each(characters, length)
        for i in range(length):
            code = characters[i] | 0x20 if is_ascii_letter(characters[i]) else characters[i]
            self.word.push_back(code)
            if is_ascii_letter(code) or c'0' <= code <= c'9':
                self.key.push_back(code)
            elif code == c'&':
                self.key.push_back(c'a')
                self.key.push_back(c'n')
                self.key.push_back(c'd')
        return 0

    cdef int fold_each(self, const u32* characters, int length) except -1 nogil:
        cdef const FoldedCharacter* folded
        cdef int i
        for i in range(length):
            if not self.known.count(characters[i]):
                self.learn(characters[i])
            folded = &self.known[characters[i]]
            if folded.may_move:
                return self.fold_whole(characters, length)
            self.word.insert(self.word.end(), self.pool.begin() + folded.word.first, self.pool.begin() + folded.word.stop)
            self.key.insert(self.key.end(), self.pool.begin() + folded.key.first, self.pool.begin() + folded.key.stop)
        return 0

    cdef int learn(self, u32 code) except -1 with gil:
        cdef str character = chr(code)
        cdef FoldedCharacter folded
        folded.word = append_text(&self.pool, self.word_folding.apply_steps(character))
        folded.key = append_text(&self.pool, squeeze(self.key_folding.apply_steps(character)))
        folded.may_move = any([
            unicodedata.combining(x) and ord(x) not in PLAIN_LETTERS for x in unicodedata.normalize("NFKD", character)
        ])
        self.known[code] = folded
        return 0

    cdef int fold_whole(self, const u32* characters, int length) except -1 with gil:
        cdef str text = as_text(characters, length)
        self.word = [ord(x) for x in self.word_folding.fold(text)]
        self.key = [ord(x) for x in squeeze(self.key_folding.fold(text))]
        return 0
