#include "learning/adaptive_placer.h"

#include "base/memory.h"
#include "odds/aim.h"
#include "odds/approximating/density.h"
#include "odds/silent_sinkings.h"
#include "placers/gaps.h"

enum { BENCHMARK_GAMES = 128 / WORK_DIVISOR + 1 };

/* A deal takes the best of some layouts. Fewer are drawn where each is tried out in FLIPS games. */
enum { DRAWS = 12, TRIED_DRAWS = 6, FLIPS = 4 };

/* A placement's weight is its rate of being searched to the power of -2^SQUARINGS. */
enum { SQUARINGS = 3 };

#define HISTORY_KEPT 0.97f

/* The open turns that it takes for a cell's own counts to outweigh those of its mirror images, and
 * for those to outweigh the prior that a shooter fires where most ships could lie. */
#define OWN_PSEUDOCOUNT 400.0f
#define MIRRORED_PSEUDOCOUNT 8.0f

/* The best reply to the fallback takes about this share of the shots of a simulated game. */
#define PAR 0.97f

/* A shooter follows the odds if it searches the border at under this share of the rate inland. */
#define BORDER_SHARE 0.8f

/* So does one that searches beside the wrecks at under this share of chance: it expects ships to
 * lie apart. */
#define BESIDE_SHARE 0.33f

/* One that searches there at over this share takes no heed of where ships have room. */
#define HEEDLESS_SHARE 0.85f

/* Unless a shooter follows the odds, the weights of gaps, and the sweeps that draw a layout. */
static const Gaps WIDE_GAPS = {{0.01f, 0.05f, 0.2f, 1}};
enum { SWEEPS = 4 };

static int gap_between(const Rules *rules, Placement one, Placement other) {
    Bitboard reach[FAR_APART];
    find_reach(rules, one, reach);
    return (int)gap_of(reach, rules->cells[other]);
}

/* Returns the shots that `hard` would take, or `expert` under a salvo rule. */
static int shots_to_sink(const AdaptivePlacer *adaptive, const Layout *layout) {
    const Rules *rules = adaptive->index.rules;
    Position position;
    position_start(&position, rules);
    Referee referee;
    referee_start(&referee, rules, layout);
    Salvo salvo;
    salvo.disarms = adaptive->firing.shots == ONE_FOR_EACH_SHIP;
    int count = salvo.disarms ? rules->ship_count : adaptive->firing.shots;
    while (!referee_all_sunk(&referee)) {
        Position guess;
        int unshot = rules->cell_count - position.shot_count;
        if ((salvo.count = count < unshot ? count : unshot) > 1)
            aim_to_win(&position, &salvo);
        else
            salvo.cells[0] = bb_first(densest_cells(presume_sinkings(&position, &guess)));
        salvo_simulate(&salvo, &referee, &position);
    }
    return position.shot_count;
}

AdaptivePlacer *adaptive_create(const Placer *fallback, Firing firing) {
    AdaptivePlacer *adaptive = allocate_zeros(sizeof *adaptive);
    if (!adaptive)
        return NULL;
    adaptive->fallback = fallback, adaptive->firing = firing;
    adaptive->bankroll = FIRST_BANKROLL;
    adaptive->spaced.pairs = WIDE_GAPS.at, adaptive->spaced.index_of = gap_between;
    placement_index_init(&adaptive->index, fallback->rules);
    for (uint64_t game = 0; game < BENCHMARK_GAMES; game++) {
        adaptive->layout = placer_deal(fallback, UINT64_MAX, game);
        float shots = PAR * (float)shots_to_sink(adaptive, &adaptive->layout);
        benchmark_add(&adaptive->benchmark, (int)(shots + 0.5f));
    }
    return adaptive;
}

static void weigh_placements(AdaptivePlacer *adaptive) {
    const PlacementIndex *index = &adaptive->index;
    const Rules *rules = index->rules;
    const ShotHistory *history = &adaptive->history;
    float shots[BOARD_BITS], openings[BOARD_BITS], rates[BOARD_BITS];
    symmetrise(index, history->shots, shots);
    symmetrise(index, history->openings, openings);
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        float guess = index->usual[cell] / (float)rules->ship_cells + 1e-6f;
        float mirrored =
            (shots[cell] + MIRRORED_PSEUDOCOUNT * guess) / (openings[cell] + MIRRORED_PSEUDOCOUNT);
        rates[cell] = (history->shots[cell] + OWN_PSEUDOCOUNT * mirrored) /
                      (history->openings[cell] + OWN_PSEUDOCOUNT);
    }
    float *weights = adaptive->prior.of, lowest[MAX_SIZES];
    for (int size = 0; size < rules->size_count; size++)
        lowest[size] = __builtin_inff();
    EACH_SHIP (ship, index)
        lowest[placement_size(*ship)] =
            smaller(lowest[placement_size(*ship)], weights[*ship] = sum_along(rules, *ship, rates));
    EACH_SHIP (ship, index) {
        float weight = larger(lowest[placement_size(*ship)] / weights[*ship], 0.05f);
        for (int squaring = 0; squaring < SQUARINGS; squaring++)
            weight *= weight;
        weights[*ship] = weight;
    }
}

/* What a layout is worth against some kind of shooter. */
typedef float Worth(const AdaptivePlacer *adaptive, const Layout *layout);

/* The shots of simulated games, as the cells' rates miss which ships shield each other. */
static float try_out(const AdaptivePlacer *adaptive, const Layout *layout) {
    const PlacementIndex *index = &adaptive->index;
    int shots = 0;
    for (int i = 0; i < FLIPS; i++) {
        Layout image = *layout;
        for (int ship = 0; ship < index->rules->ship_count; ship++)
            image.ships[ship] =
                symmetry_move(&index->symmetries[i], index->rules, layout->ships[ship]);
        shots += shots_to_sink(adaptive, &image);
    }
    return (float)shots;
}

/* The cells beside the ships, where a shooter that has hit one may waste its shots. */
static float open_water(const AdaptivePlacer *adaptive, const Layout *layout) {
    const Rules *rules = adaptive->index.rules;
    Bitboard cells = layout_cells(rules, layout);
    return (float)bb_count(neighbours(rules, cells) & ~cells);
}

/* Falls with the inverse square of the distance between each two ships' middles. */
static float remoteness(const AdaptivePlacer *adaptive, const Layout *layout) {
    const Rules *rules = adaptive->index.rules;
    float closeness = 0;
    for (int i = 0; i < rules->ship_count; i++)
        for (int other = 0; other < i; other++) {
            Middle from = middle_of(rules, rules->width, layout->ships[i]),
                   to = middle_of(rules, rules->width, layout->ships[other]);
            int across = to.along[ACROSS] - from.along[ACROSS],
                down = to.along[DOWN] - from.along[DOWN];
            closeness += 1 / (float)(across * across + down * down);
        }
    return 1 / (1 + closeness);
}

static Worth *worth_for_shooter(const AdaptivePlacer *adaptive) {
    const Rules *rules = adaptive->index.rules;
    const ShotHistory *history = &adaptive->history;
    float shots[2] = {0}, openings[2] = {0};
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        bool border = bb_count(neighbours(rules, bb_of(cell))) < 4;
        shots[border] += history->shots[cell];
        openings[border] += history->openings[cell];
    }
    float beside = (history->beside_wrecks + 1) / (history->usual_beside_wrecks + 1);
    /* Where ships keep apart, the water around them is cleared for nothing. */
    if (rules->apart || beside < BESIDE_SHARE ||
        shots[true] * openings[false] < BORDER_SHARE * shots[false] * openings[true])
        return try_out;
    return beside > HEEDLESS_SHARE ? open_water : remoteness;
}

Layout adaptive_deal(AdaptivePlacer *adaptive, uint64_t seed, uint64_t game) {
    const Rules *rules = adaptive->index.rules;
    Layout layout = adaptive->layout = placer_deal(adaptive->fallback, seed, game);
    Rng rng = rng_for(seed, STREAM_ADAPTIVE, game);
    adaptive->bold =
        adaptive->history.has_shots && rng_chance(&rng, bankroll_risk(&adaptive->bankroll));
    if (!adaptive->bold)
        return layout;
    weigh_placements(adaptive);
    Worth *worth_of = worth_for_shooter(adaptive);
    bool tries = worth_of == try_out;
    if (!tries)
        spaced_weigh(&adaptive->spaced, rules, &adaptive->prior);
    float most = 0;
    for (int draw = 0; draw < (tries ? TRIED_DRAWS : DRAWS); draw++) {
        if (tries)
            gibbs_resample(&adaptive->prior, rules, &layout, &rng);
        else
            spaced_resample(&adaptive->spaced, rules, SWEEPS, &layout, &rng);
        float worth = worth_of(adaptive, &layout);
        if (worth > most)
            most = worth, adaptive->layout = layout;
    }
    return adaptive->layout;
}

static bool is_searching(const Referee *referee) {
    for (int i = 0; i < referee->rules->ship_count; i++) {
        Bitboard cells = referee->rules->cells[referee->layout.ships[i]];
        if (bb_any(cells & referee->unhit) && bb_any(cells & ~referee->unhit))
            return false;
    }
    return true;
}

void adaptive_observe(AdaptivePlacer *adaptive, const uint16_t *cells, int count) {
    const Rules *rules = adaptive->index.rules;
    ShotHistory *history = &adaptive->history;
    EACH_FLOAT (cell, BOARD_BITS) {
        history->shots[cell] = faded(history->shots[cell], HISTORY_KEPT);
        history->openings[cell] *= HISTORY_KEPT;
    }
    history->beside_wrecks = faded(history->beside_wrecks, HISTORY_KEPT);
    history->usual_beside_wrecks = faded(history->usual_beside_wrecks, HISTORY_KEPT);
    Position position;
    position_start(&position, rules);
    Referee referee;
    referee_start(&referee, rules, &adaptive->layout);
    for (int shot = 0; shot < count && !referee_all_sunk(&referee); shot++) {
        if (is_searching(&referee)) {
            history->shots[cells[shot]]++;
            Bitboard open = position_live_cells(&position) | bb_of(cells[shot]);
            Bitboard beside = open & neighbours(rules, position.hits);
            history->beside_wrecks += bb_has(beside, cells[shot]);
            history->usual_beside_wrecks += (float)bb_count(beside) / (float)bb_count(open);
            for (Cell first = 0; first < BOARD_BITS; first += FLOAT_LANES)
                *(Floats *)(history->openings + first) +=
                    floats_where(bb_byte(&open, first), (Floats){0} + 1);
        }
        position_record(&position, referee_answer(&referee, cells[shot]));
    }
    bool sunk = referee_all_sunk(&referee);
    float theirs = gain_of_duel(&adaptive->benchmark, position.shot_count, sunk);
    bankroll_settle(&adaptive->bankroll, adaptive->bold ? -theirs : 0, !sunk);
    history->has_shots = true;
}
