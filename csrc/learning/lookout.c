#include "learning/lookout.h"

#include "base/memory.h"
#include "odds/aim.h"
#include "odds/approximating/density.h"
#include "odds/silent_sinkings.h"

enum { USUAL_GAMES = 64 / WORK_DIVISOR + 1 };

/* It draws a few layouts, and takes the one that lasts longest in `finish`, flipped in each way. */
enum { DRAWS = 6, FLIPS = 4 };

/* A placement's weight is its rate of being searched to the power of -2^SQUARINGS. */
enum { SQUARINGS = 3 };

#define WATCH_KEPT 0.97f

/* How many open turns it takes to outweigh a cell's mirror images, and those to outweigh the guess
 * that a shooter looks where most ships could lie. */
#define OWN_DOUBT 400.0f
#define MIRRORED_DOUBT 8.0f

/* In units of the fallback's game: what a fleet must last to pay, the debt at which it rests, and
 * what each duel of rest pays off. */
#define PAR 0.97f
#define TOO_MUCH_DEBT 0.6f
#define REST 0.03f

/* The shots of a game that `hard` plays to its end; or under a salvo rule, `expert`. */
static int finish(const Lookout *lookout, Position *position, Referee *referee) {
    Salvo salvo;
    salvo.disarms = lookout->firing.shots == ONE_FOR_EACH_SHIP;
    int count = salvo.disarms ? position->rules->ship_count : lookout->firing.shots;
    while (!referee_all_sunk(referee)) {
        Position guess;
        int unshot = position->rules->cell_count - position->shot_count;
        if ((salvo.count = count < unshot ? count : unshot) > 1)
            aim_to_win(position, &salvo);
        else
            salvo.cells[0] = bb_first(densest_cells(presume_sinkings(position, &guess)));
        salvo_simulate(&salvo, referee, position);
    }
    return position->shot_count;
}

static int shots_to_sink(const Lookout *lookout, const Layout *layout) {
    const Rules *rules = lookout->atlas.rules;
    Position position;
    position_start(&position, rules);
    Referee referee;
    referee_start(&referee, rules, layout);
    return finish(lookout, &position, &referee);
}

Lookout *lookout_create(const Placer *fallback, Firing firing) {
    Lookout *lookout = allocate_zeros(sizeof *lookout);
    if (!lookout)
        return NULL;
    lookout->fallback = fallback, lookout->firing = firing;
    atlas_init(&lookout->atlas, fallback->rules);
    for (uint64_t game = 0; game < USUAL_GAMES; game++) {
        lookout->layout = placer_deal(fallback, UINT64_MAX, game);
        lookout->usual_shots += (float)shots_to_sink(lookout, &lookout->layout) / USUAL_GAMES;
    }
    return lookout;
}

static void weigh_placements(Lookout *lookout) {
    const Atlas *atlas = &lookout->atlas;
    const Rules *rules = atlas->rules;
    const Watch *watch = &lookout->watch;
    float shots[BOARD_BITS], openings[BOARD_BITS], rates[BOARD_BITS];
    atlas_fold(atlas, watch->shots, shots);
    atlas_fold(atlas, watch->openings, openings);
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        float guess = atlas->usual[cell] / (float)rules->ship_cells + 1e-6f;
        float mirrored = (shots[cell] + MIRRORED_DOUBT * guess) / (openings[cell] + MIRRORED_DOUBT);
        rates[cell] =
            (watch->shots[cell] + OWN_DOUBT * mirrored) / (watch->openings[cell] + OWN_DOUBT);
    }
    float *weights = lookout->prior.of, lowest[MAX_SIZES];
    for (int size = 0; size < rules->size_count; size++)
        lowest[size] = __builtin_inff();
    EACH_SHIP (ship, atlas)
        lowest[placement_size(*ship)] =
            smaller(lowest[placement_size(*ship)], weights[*ship] = sum_along(rules, *ship, rates));
    EACH_SHIP (ship, atlas) {
        float weight = larger(lowest[placement_size(*ship)] / weights[*ship], 0.05f);
        for (int squaring = 0; squaring < SQUARINGS; squaring++)
            weight *= weight;
        weights[*ship] = weight;
    }
}

/* Rates of cells cannot tell which ships shield each other. */
static int try_out(const Lookout *lookout, const Layout *layout) {
    const Atlas *atlas = &lookout->atlas;
    int shots = 0;
    for (int i = 0; i < FLIPS; i++) {
        Layout image = *layout;
        for (int ship = 0; ship < atlas->rules->ship_count; ship++)
            image.ships[ship] =
                symmetry_move(&atlas->symmetries[i], atlas->rules, layout->ships[ship]);
        shots += shots_to_sink(lookout, &image);
    }
    return shots;
}

Layout lookout_hide(Lookout *lookout, uint64_t seed, uint64_t game) {
    const Rules *rules = lookout->atlas.rules;
    Layout layout = lookout->layout = placer_deal(lookout->fallback, seed, game);
    if (!lookout->watch.watched || lookout->watch.resting)
        return layout;
    weigh_placements(lookout);
    Rng rng = rng_for(seed, STREAM_LOOKOUT, game);
    for (int draw = 0, most = 0; draw < DRAWS; draw++) {
        gibbs_resample(&lookout->prior, rules, &layout, &rng);
        int shots = try_out(lookout, &layout);
        if (shots > most)
            most = shots, lookout->layout = layout;
    }
    return lookout->layout;
}

static bool is_searching(const Referee *referee) {
    for (int i = 0; i < referee->rules->ship_count; i++) {
        Bitboard cells = referee->rules->cells[referee->layout.ships[i]];
        if (bb_any(cells & referee->unhit) && bb_any(cells & ~referee->unhit))
            return false;
    }
    return true;
}

void lookout_watch(Lookout *lookout, const uint16_t *cells, int count) {
    const Rules *rules = lookout->atlas.rules;
    Watch *watch = &lookout->watch;
    EACH_FLOAT (cell, BOARD_BITS) {
        watch->shots[cell] = faded(watch->shots[cell], WATCH_KEPT);
        watch->openings[cell] *= WATCH_KEPT;
    }
    Position position;
    position_start(&position, rules);
    Referee referee;
    referee_start(&referee, rules, &lookout->layout);
    for (int shot = 0; shot < count && !referee_all_sunk(&referee); shot++) {
        if (is_searching(&referee)) {
            watch->shots[cells[shot]]++;
            Bitboard open = position_live_cells(&position) | bb_of(cells[shot]);
            for (Cell first = 0; first < BOARD_BITS; first += FLOAT_LANES)
                *(Floats *)(watch->openings + first) +=
                    floats_where(bb_byte(open, first), (Floats){0} + 1);
        }
        position_record(&position, referee_answer(&referee, cells[shot]));
    }
    float loss = watch->resting
                     ? -REST
                     : PAR - (float)finish(lookout, &position, &referee) / lookout->usual_shots;
    watch->debt = larger(watch->debt + loss, 0);
    watch->resting = watch->debt > (watch->resting ? 0 : TOO_MUCH_DEBT);
    watch->watched = true;
}
