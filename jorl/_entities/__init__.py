"""Links named entities to Wikipedia, as chapter 3 of Lavareda (2016) does."""
