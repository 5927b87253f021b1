# Reynar's clues: what recurs in the two windows of words beside each gap.

from libc.math cimport INFINITY, log, log1p, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

cdef enum:
    N_CELLS = 9

# As shares of the window: a peak is the highest gap this far to each side, and this far from the ends of the text.
cdef double PEAK_RADIUS = 0.35, MARGIN = 0.25
# The log-odds that a peak is a boundary, fitted on the training split of the Reuters stream with well-matched,
# foreign and absent word models. A word model that suits the text badly lowers the ratio at every gap, so most of
# the weight is on the rise above the text's own level, and a very low level counts for no more than LOWEST_LEVEL.
cdef double RISE_WEIGHT = 22, LEVEL_WEIGHT = 9, BALANCE_WEIGHT = 4.8, INTERCEPT = -0.5, LOWEST_LEVEL = -0.22


cdef struct Word:
    float ratios[N_CELLS]  # for its two counts, each clipped at 2
    int32_t left, right


cdef inline double shift(Word* word, int32_t to_left, int32_t to_right) noexcept nogil:
    """Change one word's counts in the two windows, and return the change in its log-ratio."""
    cdef double before = word.ratios[3 * min(word.left, 2) + min(word.right, 2)]
    word.left += to_left
    word.right += to_right
    return word.ratios[3 * min(word.left, 2) + min(word.right, 2)] - before


cdef struct Profile:
    double log_ratio  # log P_two - log P_one
    double per_word  # the same for each content word of a window
    double rise  # that, less its mean over the text
    double isolation  # the distance to a higher gap, as a share of the radius: 1 at a peak
    double log_odds  # of a boundary, were the gap a peak


cdef class WordFrequency(Task):
    """``ratios`` has nine for each word of the vocabulary, and last for all others. ``window`` is at most n_words."""

    cdef const float[:, ::1] ratios
    cdef Py_ssize_t window

    def __init__(self, ratios, window):
        self.ratios, self.window = ratios, window

    def profile(self, Text text not None, double[:, ::1] out):
        """Fill each row of ``out`` (n_gaps, 5) with the fields of ``Profile``."""
        with nogil:
            self.slide(text, <Profile*>&out[0, 0])
            self.find_peaks(text, <Profile*>&out[0, 0])
            text.free_space()

    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        cdef Profile* profile = <Profile*>text.space(text.n_gaps, sizeof(Profile))
        cdef Py_ssize_t gap
        self.slide(text, profile)
        self.find_peaks(text, profile)
        for gap in range(text.n_gaps):
            out[gap, 0] = profile[gap].isolation == 1 and profile[gap].log_odds > 0
            out[gap, 1] = profile[gap].isolation == 1
            out[gap, 2], out[gap, 3] = profile[gap].per_word, profile[gap].rise
        return 0

    cdef int slide(self, Text text, Profile* profile) except -1 nogil:
        """Fill in all but the isolation. Each content word enters the windows, crosses the gap and leaves once."""
        cdef Word* words = <Word*>text.zeros(text.n_stems, sizeof(Word))
        cdef int32_t* before = <int32_t*>text.space(text.n_words + 1, sizeof(int32_t))  # the tokens before each word
        cdef Py_ssize_t stem, row, word, gap, entered = 0, crossed = 0, gone = 0
        cdef double total = 0, level = 0, n_left, n_right, balance
        for stem in range(text.n_stems):
            row = min(<Py_ssize_t><uint32_t>text.vocabulary_ids[stem], self.ratios.shape[0] - 1)
            memcpy(words[stem].ratios, &self.ratios[row, 0], N_CELLS * sizeof(float))
        before[0] = 0
        for word in range(text.n_words):
            before[word + 1] = before[word] + (text.terms[word] >= 0)
        for gap in range(text.n_gaps):
            word = text.edges[gap + 1]
            while entered < before[min(word + self.window, text.n_words)]:
                total += shift(words + text.tokens[entered], 0, 1)
                entered += 1
            while crossed < before[word]:
                total += shift(words + text.tokens[crossed], 1, -1)
                crossed += 1
            while gone < before[max(word - self.window, 0)]:
                total += shift(words + text.tokens[gone], -1, 0)
                gone += 1
            n_left, n_right = crossed - gone, entered - crossed
            profile[gap].log_ratio, profile[gap].per_word = total, total / max((n_left + n_right) / 2, 1)
            # A window of a few words shares little with any other, which looks like a change of topic.
            balance = log((min(n_left, n_right) + 0.1) / (max(n_left, n_right) + 5))
            profile[gap].log_odds = INTERCEPT + BALANCE_WEIGHT * balance
            level += profile[gap].per_word / text.n_gaps
        for gap in range(text.n_gaps):
            profile[gap].rise = profile[gap].per_word - level
            profile[gap].log_odds += RISE_WEIGHT * profile[gap].rise + LEVEL_WEIGHT * max(level, LOWEST_LEVEL)
        return 0

    cdef int find_peaks(self, Text text, Profile* profile) except -1 nogil:
        """Of two equal gaps, the first is higher. One near an end of the text is lowest, and never a peak."""
        cdef Py_ssize_t* stack = <Py_ssize_t*>text.space(text.n_gaps, sizeof(Py_ssize_t))
        cdef double* heights = <double*>text.space(text.n_gaps, sizeof(double))
        cdef const int64_t* gaps = &text.edges[1]
        cdef double radius = PEAK_RADIUS * self.window
        cdef Py_ssize_t gap, lower, depth = 0
        for gap in range(text.n_gaps):
            heights[gap], profile[gap].isolation = profile[gap].log_ratio, 1
            if min(gaps[gap], text.n_words - gaps[gap]) < MARGIN * self.window:
                heights[gap], profile[gap].isolation = -INFINITY, 0.1
            while depth and heights[stack[depth - 1]] < heights[gap]:
                depth -= 1
                lower = stack[depth]
                profile[lower].isolation = min(profile[lower].isolation, (gaps[gap] - gaps[lower]) / radius)
            if depth:
                profile[gap].isolation = min(profile[gap].isolation, (gaps[gap] - gaps[stack[depth - 1]]) / radius)
            stack[depth] = gap
            depth += 1
        return 0


cdef int count_crossings(Text text, const int32_t* links, const int64_t[::1] windows, float[:, :] out) except -1 nogil:
    """Fill a column for each size of window with log(1 + the links that join the two), scaled up to full windows.

    ``links`` (n_words,) holds an earlier word or -1. A link counts for one run of places, so it makes two steps.
    """
    cdef int32_t* steps = <int32_t*>text.space(text.n_words + 1, sizeof(int32_t))
    cdef Py_ssize_t column, word, gap, first, last, window, count
    cdef double area
    for column in range(windows.shape[0]):
        window = windows[column]
        memset(steps, 0, (text.n_words + 1) * sizeof(int32_t))
        for word in range(text.n_words):
            if links[word] >= 0:
                first, last = max(links[word] + 1, word - window + 1), min(word, links[word] + window)
                if first <= last:
                    steps[first] += 1
                    steps[last + 1] -= 1
        count = word = 0
        for gap in range(text.n_gaps):
            while word <= text.edges[gap + 1]:
                count += steps[word]
                word += 1
            area = <double>min(window, text.edges[gap + 1]) * min(window, text.n_words - text.edges[gap + 1])
            out[gap, column] = <float>log1p(count * window / sqrt(area)) if count else 0
    return 0


cdef class Crossings(Task):
    """Counts given links, within ``windows`` of so many words."""

    cdef const int32_t[::1] links
    cdef const int64_t[::1] windows

    def __init__(self, links, windows):
        self.links, self.windows = links, windows

    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        return count_crossings(text, &self.links[0], self.windows, out)


cdef class Bigrams(Task):
    """Links the first of two content words in a row to the pair's nearest earlier use, and counts those links."""

    cdef const int64_t[::1] windows

    def __init__(self, windows):
        self.windows = windows

    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        cdef const int32_t* terms = &text.terms[0]
        cdef Py_ssize_t word, n_slots = 2
        while n_slots <= 2 * text.n_tokens:
            n_slots *= 2
        cdef int32_t* links = <int32_t*>text.space(text.n_words, sizeof(int32_t))
        cdef int32_t* last = <int32_t*>text.space(n_slots, sizeof(int32_t))  # a hash table of the pairs
        cdef int32_t seen
        cdef uint64_t slot, mask = n_slots - 1
        memset(links, 255, text.n_words * sizeof(int32_t))
        memset(last, 255, n_slots * sizeof(int32_t))
        for word in range(text.n_words - 1):
            if (terms[word] < 0) | (terms[word + 1] < 0) | (text.gap_kinds[word + 1] > 0):
                continue
            slot = <uint64_t>terms[word] * 0x9E3779B97F4A7C15ULL + <uint64_t>terms[word + 1] * 0xC2B2AE3D27D4EB4FULL
            slot = (slot >> 32) & mask
            seen = last[slot]
            while seen >= 0 and (terms[seen] != terms[word] or terms[seen + 1] != terms[word + 1]):
                slot = (slot + 1) & mask
                seen = last[slot]
            links[word], last[slot] = seen, <int32_t>word
        return count_crossings(text, links, self.windows, out)


cdef struct Totals:
    int32_t n_first, n_content


cdef inline float first_use_share(Totals start, Totals stop) noexcept nogil:
    return <float>(stop.n_first - start.n_first) / max(stop.n_content - start.n_content, 1)


cdef class FirstUses(Task):
    """For ``windows`` of so many words: first uses' share of the content words after each gap, and its rise."""

    cdef const int64_t[::1] windows

    def __init__(self, windows):
        self.windows = windows

    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        cdef Totals* totals = <Totals*>text.zeros(text.n_words + 1, sizeof(Totals))  # before each word
        cdef uint8_t* seen = <uint8_t*>text.zeros(text.n_stems + 1, 1)
        cdef Py_ssize_t word, gap, column
        cdef int32_t term
        cdef float before, after
        seen[0] = 1  # for stop words, none of which is a first use
        for word in range(text.n_words):
            term = max(text.terms[word] + 1, 0)
            totals[word + 1] = Totals(totals[word].n_first + 1 - seen[term], totals[word].n_content + (term > 0))
            seen[term] = 1
        for gap in range(text.n_gaps):
            word = text.edges[gap + 1]
            for column in range(self.windows.shape[0]):
                before = first_use_share(totals[max(word - self.windows[column], 0)], totals[word])
                after = first_use_share(totals[word], totals[min(word + self.windows[column], text.n_words)])
                out[gap, 2 * column], out[gap, 2 * column + 1] = after, after - before
        return 0
