# The newest version of each algorithm that stored files depend on. A file names the version that it
# was made with, so a change that alters an answer adds a version here and keeps the old one.

NEWEST_RULES = {
    "keys": 1,  # hashing.pxi, and `squeeze`
    "tokens": 2,  # tokenizer.pxi, lexeme.pxi, vocabulary.pxi. 2: a line break is a token
    "hashtags": 1,  # hashtags.pxi
    "sentences": 2,  # `mark_sentences`. 2: "!!", "??", "…" and curly quotes start one
    "typos": 1,  # typos.pxi
    "tagger": 1,  # tagger.pxi
    "spans": 2,  # lattice.pxi. 2: plain words match only as written, and "Calif." keeps its stop
    "candidates": 2,  # candidates.pxi. 2: binding.pxi favours some
    "search": 2,  # beam.pxi, margins.pxi, `NEIGHBOURS`. 2: support.pxi and senses.pxi
    "corrections": 1,  # corrections.pxi
    "languages": 1,  # the folder `languages`
    "name features": 1,  # names.pxi, and _entities/features.py
    "streets": 1,  # street_words.pxi, and the arrays of _gazetteer/streets/table.py
}
