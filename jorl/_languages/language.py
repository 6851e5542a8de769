"""What a bundle stores of English."""

from dataclasses import dataclass, field
from functools import cached_property

from jorl._core import format_1
from jorl._core.arrays import Array
from jorl._core.spec import Spec, check_spec
from jorl._kernel.core import Folding, Lexicons, Places, Tokenizer, Vocabulary


@dataclass(frozen=True, repr=False)
class Language:
    """Word statistics and clusters, sorted by word hash, and the part-of-speech tagger."""

    words: Array
    usages: Array
    tagger: Array
    has_phrases: bool = False  # whether a mention may run from name to name: "Elm St at 5th Ave"
    spec: Spec = field(default_factory=format_1.LANGUAGE.copy)
    # What word vectors say of many more words, sorted by word hash. Older models have neither.
    vector_words: Array = b""
    semantics: Array = b""

    def __post_init__(self) -> None:
        check_spec(self.spec)

    @cached_property
    def folding(self) -> Folding:
        return Folding(self.spec["folding"])

    def tokenizer(self, places: Places, lexicons: Lexicons | None = None) -> Tokenizer:
        """A tokenizer that splits hashtags and corrects typos by the names in `places`."""
        vocabulary = Vocabulary(
            self.words,
            self.usages,
            self.folding,
            places,
            lexicons,
            self.vector_words,
            self.semantics,
        )
        return Tokenizer(vocabulary, self.spec["rules"])
