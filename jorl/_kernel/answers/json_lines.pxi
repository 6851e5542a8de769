# Writes findings as the text that `json.dumps` gives for their results, with no object made for any.

cdef enum:
    MOST_BYTES_A_CHARACTER = 12  # two escapes


@cython.final
cdef class JsonLine:
    cdef vector[char] room
    cdef size_t size

    cdef inline char* reserve(self, size_t more) except NULL:
        if self.size + more >= self.room.size():
            self.room.resize(2 * (self.size + more) + 1)
        return self.room.data() + self.size

    cdef inline int add(self, const char* text, size_t size) except -1:
        memcpy(self.reserve(size), text, size)
        self.size += size
        return 0

    cdef inline int add_plain(self, const char* text) except -1:
        return self.add(text, strlen(text))

    cdef int add_number(self, u32 number) except -1:
        cdef char digit = c'0' + number % 10
        if number >= 10:
            self.add_number(number // 10)
        return self.add(&digit, 1)

    cdef int add_probability(self, double probability) except -1:
        """It has three decimals. Final zeros go, but for the first decimal."""
        cdef u32 thousandths = <u32>rint(1000 * probability)
        cdef char[5] text = [c'0' + thousandths // 1000, c'.', c'0' + thousandths // 100 % 10, c'0' + thousandths // 10 % 10, c'0' + thousandths % 10]
        return self.add(text, 3 + (thousandths % 100 != 0) + (thousandths % 10 != 0))

    cdef int add_string(self, const u32* characters, size_t length) except -1:
        cdef char* out = self.reserve(MOST_BYTES_A_CHARACTER * length + 2)
        cdef size_t i
        cdef u32 code
        out[0] = c'"'
        out += 1
        for i in range(length):
            code = characters[i]
            if unlikely(not c' ' <= code <= c'~' or code == c'"' or code == c'\\'):
                out = write_escape(out, code)
            else:
                out[0] = code
                out += 1
        out[0] = c'"'
        self.size = out + 1 - self.room.data()
        return 0

    cdef bytes take(self):
        cdef size_t size = self.size
        self.size = 0
        return PyBytes_FromStringAndSize(self.room.data(), size)


cdef char* write_escape(char* out, u32 code) noexcept:
    """Return where it ends."""
    cdef const char* meant = b'"\\\b\f\n\r\t'
    cdef const char* letters = b'"\\bfnrt'
    cdef const char* digits = b"0123456789abcdef"
    cdef int i
    if code > 0xFFFF:
        return write_escape(write_escape(out, 0xD800 | (code - 0x10000) >> 10), 0xDC00 | code & 0x3FF)
    out[0] = c'\\'
    for i in range(<int>strlen(meant)):
        if code == <u32>meant[i]:
            out[1] = letters[i]
            return out + 2
    out[1] = c'u'
    for i in range(4):
        out[2 + i] = digits[code >> (12 - 4 * i) & 15]
    return out + 6


def json_lines(Findings findings not None, list ids not None, list details, Curves curves not None, double least, link_json, list locations=None, circle_json=None):
    """Each post's line, and each one's number of mentions whose confidence is at least `least`.

    Ids are strings. Unless None, `details` has the bytes that follow each post's mentions.
    `link_json` gives the bytes of a row's link. Unless None, `locations` has each post's,
    and `circle_json` gives the bytes of its point and radius.
    """
    cdef JsonLine line = JsonLine()
    cdef vector[u32] id_
    cdef const Found* mention
    cdef const u32* text
    cdef bytes piece
    cdef double confidence
    cdef size_t post
    cdef int i, count
    require(<size_t>len(ids) == findings.posts.size() and (details is None or len(details) == len(ids)), "the ids")
    require(locations is None or len(locations) == len(ids), "the locations")
    lines, counts = [], []
    for post in range(findings.posts.size()):
        id_.clear()
        append_text(&id_, <str?>ids[post])
        text, count = findings.characters.data() + findings.texts[post].first, 0
        line.add_plain(b'{"id": ')
        line.add_string(id_.data(), id_.size() - 1)
        line.add_plain(b', "text": ')
        line.add_string(text, findings.texts[post].stop - findings.texts[post].first)
        line.add_plain(b', "mentions": [')
        for i in range(findings.posts[post].first, findings.posts[post].stop):
            mention = &findings.mentions[i]
            confidence = findings.confidence(mention, curves)
            if confidence >= least:
                if count:
                    line.add_plain(b", ")
                add_mention(line, mention, text, confidence, b"null" if mention.row == NIL else link_json(mention.row))
                count += 1
        line.add_plain(b"]")
        if details is not None:
            piece = details[post]
            line.add(piece, len(piece))
        if locations is not None:
            add_location(line, locations[post], circle_json)
        line.add_plain(b"}\n")
        lines.append(line.take())
        counts.append(count)
    return lines, counts


cdef int add_mention(JsonLine line, const Found* mention, const u32* text, double confidence, bytes link) except -1:
    line.add_plain(b'{"start": ')
    line.add_number(mention.start)
    line.add_plain(b', "end": ')
    line.add_number(mention.end)
    line.add_plain(b', "text": ')
    line.add_string(text + mention.start, mention.end - mention.start)
    line.add_plain(b', "confidence": ')
    line.add_probability(confidence)
    line.add_plain(b', "link": ')
    line.add(link, len(link))
    return line.add_plain(b"}")


cdef int add_location(JsonLine line, location, circle_json) except -1:
    if location is None:
        return line.add_plain(b', "location": null')
    cdef bytes circle = circle_json(location.lat, location.lon, location.radius_km), method = (<str?>location.method).encode()
    line.add_plain(b', "location": {')
    line.add(circle, len(circle))
    line.add_plain(b', "start": ')
    line.add_number(location.start)
    line.add_plain(b', "end": ')
    line.add_number(location.end)
    line.add_plain(b', "method": "')
    line.add(method, len(method))
    return line.add_plain(b'"}')
