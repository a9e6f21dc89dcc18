#include "strategies/expert/vertex_cover.h"
#include "tests/check.h"

static bool covers(const Rules *rules, PlacementSet edges, Bitboard shot) {
    for (Bitboard cells = shot; bb_any(cells);)
        edges = pset_without(edges, placements_through(rules, bb_pop(&cells))[0]);
    return !pset_any(edges);
}

static VertexCover cover_by_brute_force(const Rules *rules, PlacementSet edges) {
    VertexCover best = {.shots = rules->cell_count + 1};
    for (uint64_t subset = 0; subset < UINT64_C(1) << rules->cell_count; subset++) {
        Bitboard shot = {subset};
        if (bb_count(shot) > best.shots || !covers(rules, edges, shot))
            continue;
        if (bb_count(shot) < best.shots)
            best = (VertexCover){bb_count(shot), rules->board, rules->board};
        best.always &= shot;
        best.never &= ~shot;
    }
    return best;
}

void test_vertex_cover(void) {
    Rng rng = rng_for(6, STREAM_LAYOUT, 0);
    for (int round = 0; round < 200; round++) {
        int width = 1 + rng_below(&rng, 4);
        Rules *rules = rules_create(width, 12 / width, (int[]){2}, 1, false, SUNK_REVEAL);
        PlacementSet edges = rules->on_board[0];
        Bitboard black = NO_CELLS;
        for (Cell cell = 0; cell < rules->cell_count; cell++) {
            if ((cell % width + cell / width) % 2)
                black |= bb_of(cell);
            for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
                if (rng_chance(&rng, 0.3))
                    edges.along[direction] &= ~bb_of(cell);
        }
        VertexCover found = smallest_vertex_cover(rules, edges, black);
        VertexCover expected = cover_by_brute_force(rules, edges);
        CHECK(found.shots == expected.shots);
        CHECK(!bb_any((found.always ^ expected.always) | (found.never ^ expected.never)));
        rules_destroy(rules);
    }
}
