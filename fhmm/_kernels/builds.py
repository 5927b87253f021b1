"""Which kernels are built once. ``setup.py`` reads this file too, so it imports nothing."""

# Integer work gains nothing from AVX2; every other kernel also gets an AVX2 build on x86-64.
SCALAR = frozenset(
    {
        "cpu",
        "decoder",
        "keywords",
        "links",
        "phrases",
        "scanner",
        "sentences",
        "speakers",
        "spelling_facts",
        "tally",
        "terms",
        "title_phrases",
        "title_words",
        "units",
        "word_classes",
    }
)
