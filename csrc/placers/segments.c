#include "placers/segments.h"

#ifdef __AVX512F__
#include "base/memory.h"

/* A segment has ROUNDS attempts. It should end near the middle of the next one's first KEPT. */
enum { ROUNDS = 256, KEPT = 48, TRIAL_SEGMENTS = 16 };

typedef struct {
    Rng stream; /* before its next attempt */
    int number;
} OpenGame;

typedef struct {
    /* Before each of the first rounds; the later ones take turns with the last two rows. */
    _Alignas(CACHE_LINE) Rng streams[KEPT + 2][MOST_STREAMS];
    int found_in[MOST_STREAMS]; /* the round of each segment's first layout, or ROUNDS */
    Layout found[MOST_STREAMS];
    OpenGame games[MOST_STREAMS];
} SegmentSearch;

void segments_init(Segments *segments, const Rejection *rejection) {
    *segments = (Segments){rejection, attempt_tables_create(rejection), {0}};
    Rng start = rng_for(0, STREAM_LAYOUT, 0), end = start;
    Layout layout;
    for (int i = 0; i < TRIAL_SEGMENTS * (ROUNDS - KEPT / 2); i++)
        attempt_bounded(rejection, &end, &layout);
    int draws = 0;
    for (; start.state != end.state; draws++)
        rng_next(&start);
    /* A step of xorshift is linear in the bits of the state. */
    for (int bit = 0; bit < WORD_BITS; bit++) {
        Rng rng = {UINT64_C(1) << bit};
        for (int i = 0; i < draws / TRIAL_SEGMENTS; i++)
            rng_next(&rng);
        segments->jumps[bit] = rng.state;
    }
}

static Rng next_segment(const Segments *segments, Rng stream) {
    Rng later = {0};
    for (uint64_t bit = 0; bit < WORD_BITS; bit++)
        later.state ^= segments->jumps[bit] & -(stream.state >> bit & 1);
    return later;
}

static Rng *streams_before(SegmentSearch *search, int round) {
    return search->streams[round < KEPT ? round : KEPT + round % 2];
}

static void search_segments(const Segments *segments, SegmentSearch *search, int count) {
    for (int i = 0; i < count; i++)
        search->found_in[i] = ROUNDS;
    for (int round = 0; round < ROUNDS; round++) {
        Rng *before = streams_before(search, round), *after = streams_before(search, round + 1);
        if (!vector_attempts(segments->tables, before, after, count))
            continue;
        for (int i = 0; i < count; i++) {
            if (after[i].state)
                continue;
            Layout layout = {{0}};
            after[i] = before[i];
            if (attempt_bounded(segments->rejection, &after[i], &layout) &&
                search->found_in[i] == ROUNDS)
                search->found_in[i] = round, search->found[i] = layout;
        }
    }
}

/* Follows a game through its segments, for as long as they join. Returns its layout, if it gets to
 * one. */
static const Layout *follow(SegmentSearch *search, OpenGame *game, int first, int end) {
    for (int i = first; i < end; i++) {
        int round = 0;
        while (round < KEPT && search->streams[round][i].state != game->stream.state)
            round++;
        if (round == KEPT || search->found_in[i] < round)
            break;
        if (search->found_in[i] < ROUNDS)
            return &search->found[i];
        game->stream = streams_before(search, ROUNDS)[i];
    }
    return NULL;
}

bool segments_deal(const Segments *segments, uint64_t seed, uint64_t first, int count,
                   Layout *layouts) {
    SegmentSearch *search = segments->tables ? allocate(sizeof *search) : NULL;
    if (!search)
        return false;
    memset(search->streams[0], 1, sizeof search->streams[0]);
    OpenGame *games = search->games;
    for (int begun = 0, open = 0; begun < count || open > 0;) {
        for (; open < MOST_STREAMS && begun < count; begun++)
            games[open++] =
                (OpenGame){rng_for(seed, STREAM_LAYOUT, first + (uint64_t)begun), begun};
        int each = MOST_STREAMS / open, left = 0;
        Rng *starts = search->streams[0];
        for (int i = 0; i < open * each; i++)
            starts[i] = i % each ? next_segment(segments, starts[i - 1]) : games[i / each].stream;
        search_segments(segments, search, open * each);
        for (int i = 0; i < open; i++) {
            const Layout *layout = follow(search, &games[i], i * each, (i + 1) * each);
            if (layout)
                layouts[games[i].number] = *layout;
            else
                games[left++] = games[i];
        }
        open = left;
    }
    release(search);
    return true;
}
#endif
