/* Plays as a careful person does. It searches every nth diagonal, where n is the length of the
 * shortest ship afloat. After a hit it tries the neighbours, then both ends of the line of hits. A
 * line closed at both ends is several ships side by side, so it turns to the other direction. Where
 * hits are named, a line holds only those of one length. */

#include "base/memory.h"
#include "odds/silent_sinkings.h"
#include "strategies/strategy.h"

typedef struct {
    int spacing; /* of `lattice`; 0 before the first search shot */
    Bitboard lattice;
    Bitboard diagonals[2 * MAX_SIDE];
} Normal;

static void *create(const Rules *rules, const double *options) {
    (void)options;
    Normal *normal = allocate_zeros(sizeof *normal);
    for (Cell cell = 0; normal && cell < rules->cell_count; cell++)
        normal->diagonals[cell % rules->width + cell / rules->width] |= bb_of(cell);
    return normal;
}

static void start_game(void *state) { ((Normal *)state)->spacing = 0; }

/* The live cells that would lengthen the longest line of open hits through `hit`. */
static Bitboard line_ends(const Position *position, Shot hit, Bitboard live) {
    const Rules *rules = position->rules;
    Bitboard open = position_open_hits(position), best = NO_CELLS;
    if (rules->sunk == SUNK_NAMED) {
        open = position_named_hits(position, hit.size);
        live = position_live_cells_of(position, hit.size);
    }
    int longest = 0;
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        Bitboard line = NO_CELLS, ends = bb_of(hit.cell);
        while (bb_any(ends & open)) {
            line |= ends & open;
            ends = neighbours_along(rules, line, direction) & ~line;
        }
        int length = bb_count(line);
        if (!bb_any(ends & live) || length < longest)
            continue;
        best = length == longest ? best | (ends & live) : ends & live;
        longest = length;
    }
    return best;
}

/* Of the lattices with this spacing, the one with the fewest cells left to search. */
static Bitboard sparsest_lattice(const Normal *normal, const Rules *rules, Bitboard live) {
    Bitboard best = live;
    for (int phase = 0; phase < normal->spacing; phase++) {
        Bitboard lattice = NO_CELLS;
        for (int i = phase; i < rules->width + rules->height; i += normal->spacing)
            lattice |= normal->diagonals[i] & live;
        if (bb_any(lattice) && bb_count(lattice) < bb_count(best))
            best = lattice;
    }
    return best;
}

static Cell choose(const Turn *turn) {
    Position guess;
    const Position *position = presume_sinkings(turn->position, &guess);
    Bitboard live = position_live_cells(position), open = position_open_hits(position);
    if (!bb_any(live))
        return bb_first(position->unshot);

    /* The oldest hit comes first, so one ship is sunk before the next is begun. */
    for (int i = 0; i < position->shot_count && bb_any(open); i++) {
        const Shot *shot = &position->shots[i];
        Bitboard ends = bb_has(open, shot->cell) ? line_ends(position, *shot, live) : NO_CELLS;
        if (bb_any(ends))
            return rng_cell(turn->rng, ends);
    }

    Normal *normal = turn->state;
    int spacing = position->rules->length[position_shortest_afloat(position)];
    if (spacing != normal->spacing || !bb_any(normal->lattice & live)) {
        normal->spacing = spacing;
        normal->lattice = sparsest_lattice(normal, position->rules, live);
    }
    return rng_cell(turn->rng, normal->lattice & live);
}

const Strategy NORMAL = {
    .name = "normal",
    .version = 1,
    .summary = "Searches a checkerboard, then works along each line of hits until the ship sinks.",
    .choose = choose,
    .create = create,
    .start_game = start_game,
    .destroy = release,
};
