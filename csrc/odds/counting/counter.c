#include "odds/counting/counter.h"

#include <string.h>

#include "base/memory.h"
#include "odds/search.h"

/* No placement is in more layouts than there are, and a closed form adds fewer than 2^27. So the
 * recent counts fit in 31 bits if they are flushed once their layouts pass this. */
enum { MOST_RECENT_LAYOUTS = 1 << 30 };

/* On a large board a closed form takes ten times as long: its lanes are more, and wider. */
enum { FORM_PRICE = BOARD_BITS == 128 ? 1 : 10 };

/* A move always gets enough closed forms, or their price would change how the built-ins play. */
static int64_t forms_paid_by(int64_t budget) {
    return budget / FORM_PRICE > LARGEST_MOVE_BUDGET ? budget / FORM_PRICE : LARGEST_MOVE_BUDGET;
}

Counter *counter_create(const Rules *rules) {
    Counter *counter = allocate_zeros(sizeof *counter);
    if (counter)
        clashes_init(&counter->clashes, rules);
    return counter;
}

static void flush_recent(Counter *counter) {
    const Position *position = counter->position;
    uint64_t kept = counter->has_flushed ? UINT64_MAX : 0;
    for (int size = 0; size < position->rules->size_count; size++) {
        if (!position->known.left[size])
            continue;
        for (int ship = size * MAX_PER_SIZE; ship < (size + 1) * MAX_PER_SIZE; ship++) {
            counter->holding[ship] = (counter->holding[ship] & kept) + counter->recent[ship];
            counter->recent[ship] = 0;
        }
    }
    counter->recent_layouts = 0, counter->has_flushed = true;
}

/* Credits each candidate with the ways to place the other ships, and returns the layouts in all.
 * When the others are twins, `ways` has counted both of their orders. */
static uint64_t credit(Counter *counter, const LastShips *last, Grid *ways, bool twins) {
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
        EACH_VECTOR (v)
            ways[direction].at[v] =
                (ways[direction].at[v] & -last->marks.along[direction].grid.at[v]) >> (int)twins;

    const Lane *restrict terms = (const Lane *)ways;
    uint32_t *restrict recent = counter->recent + placement_at(last->size, ACROSS, 0), sum = 0;
    for (int bow = 0; bow < MAX_PER_SIZE; bow++) {
        recent[bow] += terms[bow];
        sum += terms[bow];
    }
    return sum / (uint32_t)last->ships;
}

static uint64_t count_one(Counter *counter, const Partial *partial) {
    const LastShips *last = counter->last;
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        const Bitboard *bows = &partial->candidates[last->size].along[direction];
        NativeMasks *recent =
            (NativeMasks *)(counter->recent + placement_at(last->size, direction, 0));
        EACH_NATIVE_VECTOR (bow, counter->position->rules->cell_count)
            recent[bow / NATIVE_LANES] -= native_masks(bb_bits(bows, bow)); /* all ones are -1 */
    }
    return (uint64_t)last->candidates;
}

static uint64_t count_two(Counter *counter, int a, int b) {
    const LastShips *last = counter->last;
    Grid ways[DIRECTIONS];
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
        EACH_VECTOR (v)
            ways[direction].at[v] =
                (Lane)last[b].candidates - last[a].clashes_with[b][direction].at[v];
    return credit(counter, &last[a], ways, false);
}

/* Weighs each candidate of `b` by its clashes with `c`, and returns the clashing pairs. */
static Lane footprint_of_pairs(Counter *counter, int b, int c, Footprint *footprint) {
    const LastShips *last = &counter->last[b];
    Lanes pairs = {0};
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
        EACH_VECTOR (v)
            pairs += counter->marks.along[direction].grid.at[v] =
                last->marks.along[direction].grid.at[v] * last->clashes_with[c][direction].at[v];
    footprint_of(&counter->clashes, &counter->marks, last->size, footprint);
    return lanes_sum(pairs);
}

/* For a placement of `a`: the pairs of `b` and `c` that both avoid it, less those that clash with
 * each other. The second term is all the clashing pairs, less those where `b` meets the placement
 * or `c` does, plus those where both do. */
static uint64_t count_three(Counter *counter, int a, int b, int c) {
    const LastShips *last = counter->last;
    Footprint met, met_by_c;
    Lane pairs = footprint_of_pairs(counter, b, c, &met);
    if (b != c)
        footprint_of_pairs(counter, c, b, &met_by_c);
    const Footprint *other = b != c ? &met_by_c : &met;
    for (int piece = 0; piece < piece_kinds(counter->position->rules); piece++)
        EACH_VECTOR (v)
            met.of[piece].at[v] += other->of[piece].at[v] - last[b].footprint.of[piece].at[v] *
                                                                last[c].footprint.of[piece].at[v];
    obstacles_of(&counter->clashes, &met, &counter->obstacles);

    Grid ways[DIRECTIONS];
    count_clashes(&counter->clashes, &counter->obstacles, last[a].size, ways);
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
        EACH_VECTOR (v) {
            Lanes free_b = (Lane)last[b].candidates - last[a].clashes_with[b][direction].at[v];
            Lanes free_c = (Lane)last[c].candidates - last[a].clashes_with[c][direction].at[v];
            ways[direction].at[v] += free_b * free_c - pairs;
        }
    return credit(counter, &last[a], ways, b == c);
}

static void find_clashes(Counter *counter, int sizes) {
    LastShips *last = counter->last;
    for (int a = 0; a < sizes; a++)
        footprint_of(&counter->clashes, &last[a].marks, last[a].size, &last[a].footprint);
    for (int a = 0; a < sizes; a++)
        obstacles_of(&counter->clashes, &last[a].footprint, &last[a].obstacles);
    for (int b = 0; b < sizes; b++)
        for (int a = 0; a < sizes; a++)
            if (a != b || last[a].ships > 1)
                count_clashes(&counter->clashes, &last[b].obstacles, last[a].size,
                              last[a].clashes_with[b]);
}

/* The ways to complete `partial`, which lacks at most CLOSED_FORM_SHIPS. */
static uint64_t count_last_ships(Counter *counter, const Partial *partial) {
    int fleet[CLOSED_FORM_SHIPS], ships = 0, sizes = 0; /* `fleet` indexes `last` */
    for (int size = 0; size < counter->position->rules->size_count; size++) {
        if (!partial->left[size])
            continue;
        LastShips *last = &counter->last[sizes];
        last->size = size;
        last->ships = partial->left[size];
        last->candidates = pset_count(partial->candidates[size]);
        if (last->candidates < last->ships)
            return 0;
        for (int twin = 0; twin < last->ships; twin++)
            fleet[ships++] = sizes;
        sizes++;
    }
    if (ships <= 1)
        return ships ? count_one(counter, partial) : 1;

    for (LastShips *last = counter->last; last < counter->last + sizes; last++)
        marks_from_set(&last->marks, &partial->candidates[last->size]);
    counter->forms_left--;
    find_clashes(counter, sizes);
    uint64_t layouts = 0;
    for (int i = 0; i < ships; i++) {
        int a = fleet[i], b = fleet[(i + 1) % ships], c = fleet[(i + 2) % ships];
        if (i == 0 || a != fleet[i - 1])
            layouts = ships == 2 ? count_two(counter, a, b) : count_three(counter, a, b, c);
    }
    return layouts;
}

static bool add_completions(Search *search, const Partial *partial) {
    Counter *counter = search->context;
    uint64_t layouts = count_last_ships(counter, partial);
    counter->layouts += layouts;
    for (int i = counter->position->known.placed; i < partial->placed; i++)
        counter->recent[partial->ships[i]] += (uint32_t)layouts;
    if ((counter->recent_layouts += (uint32_t)layouts) > MOST_RECENT_LAYOUTS)
        flush_recent(counter);
    return counter->forms_left >= 0;
}

/* Roughly the ships that a walk from `cover` would place, were there no clashes. */
static double likely_work(const Rules *rules, const Partial *cover) {
    int to_place = rules->ship_count - cover->placed - CLOSED_FORM_SHIPS;
    double work = to_place > 0;
    for (int size = 0; to_place > 0; size++)
        for (int twin = 1; twin <= cover->left[size] && to_place > 0; twin++, to_place--)
            work = work * pset_count(cover->candidates[size]) / twin;
    return work;
}

/* Gives up before a walk that would only run out of budget. */
static bool add_cover(Search *covers, const Partial *cover) {
    if (covers->rules->ship_count - cover->placed <= CLOSED_FORM_SHIPS)
        return add_completions(covers, cover);
    Search rest = {covers->rules, covers->budget, add_completions, covers->context};
    bool finished = likely_work(covers->rules, cover) <= 4 * (double)covers->budget &&
                    search_free_ships(&rest, cover, CLOSED_FORM_SHIPS);
    covers->budget = rest.budget;
    return finished;
}

/* Whether `position` is the one last counted, but for a miss at `cell`. */
static bool follows_last(const Counter *counter, const Position *position, Cell cell) {
    const Partial *last = &counter->last_counted, *known = &position->known;
    const PlacementSet *through = placements_through(position->rules, cell);
    for (int size = 0; size < position->rules->size_count; size++) {
        PlacementSet expected = pset_without(last->candidates[size], through[size]);
        if (last->left[size] != known->left[size] ||
            memcmp(&expected, &known->candidates[size], sizeof expected))
            return false;
    }
    return !bb_has(last->cells, cell);
}

/* Whether counting `position` needs a search, and is sure to finish within the budget. Only then
 * does an incremental count give the same result as a fresh one. */
static bool is_worth_following(const Position *position, int64_t budget) {
    const Rules *rules = position->rules;
    int walked = rules->ship_count - position->known.placed - CLOSED_FORM_SHIPS;
    if (walked < 1 || walked > 2 || bb_any(position_open_hits(position)))
        return false;
    int64_t most = 0;
    for (int size = 0; size < rules->size_count; size++)
        if (pset_count(position->known.candidates[size]) > most)
            most = pset_count(position->known.candidates[size]);
    return (walked == 1 ? most : most * (most + 1)) <=
           (budget < LARGEST_MOVE_BUDGET ? budget : LARGEST_MOVE_BUDGET);
}

static void negate_counts(Counter *counter) {
    counter->layouts = -counter->layouts;
    for (int ship = 0; ship < counter->position->rules->size_count * MAX_PER_SIZE; ship++)
        counter->holding[ship] = -counter->holding[ship];
}

/* As counter_count, but the last counts may be left in `recent`. */
static bool count_lazily(Counter *counter, const Position *position, int64_t budget) {
    const Rules *rules = position->rules;
    assert(rules == counter->clashes.rules && budget <= MAX_COUNTING_BUDGET);
    bool followed = is_worth_following(position, budget);
    Cell missed = position->shot_count ? position->shots[position->shot_count - 1].cell : 0;
    /* The layouts that a miss rules out are fewer to count than those that it leaves. */
    bool subtract = followed && counter->has_last && follows_last(counter, position, missed);

    counter->position = position;
    counter->forms_left = forms_paid_by(subtract ? MAX_COUNTING_BUDGET : budget);
    if ((counter->has_flushed = subtract))
        negate_counts(counter);
    else
        counter->layouts = 0;
    Search covers = {rules, subtract ? MAX_COUNTING_BUDGET : budget, add_cover, counter};
    bool finished = subtract ? search_covers(&covers, &counter->last_counted, bb_of(missed))
                             : search_covers(&covers, &position->known, position->hits);
    if (followed || !finished || counter->has_flushed)
        flush_recent(counter);
    if (subtract)
        negate_counts(counter);
    if ((counter->has_last = followed && finished))
        counter->last_counted = position->known;
    return finished;
}

bool counter_count(Counter *counter, const Position *position, int64_t budget) {
    bool finished = count_lazily(counter, position, budget);
    if (!counter->has_flushed)
        flush_recent(counter);
    return finished;
}

void counter_covering(const Counter *counter, uint64_t *restrict covering) {
    const Position *position = counter->position;
    const Rules *rules = position->rules;
    uint64_t sums[2 * BOARD_BITS + 4];
    int cells = (rules->cell_count + 3) & ~3, longest = 0;
    while (longest < rules->size_count - 1 && !position->known.left[longest])
        longest++;
    memset(sums, 0, BOARD_BITS * sizeof *sums);
    /* A ship's last parts come first, so that the ships that have the part can be summed. */
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        uint64_t bows[BOARD_BITS] = {0};
        for (int size = longest, part = rules->length[size] - 1; part >= 0; part--) {
            if (size < rules->size_count && rules->length[size] > part &&
                position->known.left[size++]) {
                const uint64_t *holding = counter->holding + placement_at(size - 1, direction, 0);
                for (Cell bow = 0; bow < cells; bow++)
                    bows[bow] += holding[bow];
            }
            int offset = part * rules->step[direction];
            for (Cell bow = 0; bow < ((cells - offset + 3) & ~3); bow++)
                sums[bow + offset] += bows[bow];
        }
    }
    memcpy(covering, sums, BOARD_BITS * sizeof *covering);
    for (Bitboard located = position->known.cells; bb_any(located);)
        covering[bb_pop(&located)] = counter->layouts;
}

bool counter_find_chances(Counter *counter, const Position *position, int64_t budget,
                          float *restrict chances) {
    if (!count_lazily(counter, position, budget))
        return false;
    /* 32-bit integers convert in vectors. Within a move's budget, a count is below 2^47. */
    int shift = counter->layouts > INT32_MAX ? 16 : 0;
    float scale = counter->layouts ? (float)((1 << shift) / (double)counter->layouts) : 0;
    for (int size = 0; size < position->rules->size_count; size++) {
        int first = size * MAX_PER_SIZE,
            end = position->known.left[size] ? first + MAX_PER_SIZE : first;
        if (counter->has_flushed) {
            for (int ship = first; ship < end; ship++)
                chances[ship] = (float)(int32_t)(counter->holding[ship] >> shift) * scale;
        } else {
            for (int ship = first; ship < end; ship++) {
                chances[ship] = (float)(int32_t)counter->recent[ship] * scale;
                counter->recent[ship] = 0;
            }
        }
    }
    counter->recent_layouts = 0;
    return true;
}
