#include "luck/answer_sampler.h"

#include <string.h>

#include "base/memory.h"
#include "game/referee.h"
#include "odds/search.h"

/* What one shot may spend: ships placed, and attempts at a layout. */
enum { COUNT_BUDGET = 120, TINY_SEA_BUDGET = 600, ANSWER_COVER_BUDGET = 1000, ATTEMPTS = 1500 };
enum { TINY_SEA = 25, RESTING_SHOTS = 5 };

bool answer_sampler_init(AnswerSampler *sampler, const Rules *rules) {
    return (sampler->counter = counter_create(rules));
}

void answer_sampler_free(AnswerSampler *sampler) { release(sampler->counter); }

static bool count_kinds(Counter *counter, const Position *position, Cell cell, double *chances) {
    const Rules *rules = position->rules;
    bool tiny = rules->cell_count <= TINY_SEA;
    if (!tiny && rules->ship_count - position->known.placed > CLOSED_FORM_SHIPS)
        return false;
    if (!counter_count(counter, position, tiny ? TINY_SEA_BUDGET : COUNT_BUDGET))
        return false;
    uint64_t layouts[KINDS] = {[KIND_MISS] = counter->layouts};
    for (int size = 0; size < rules->size_count; size++) {
        Placement ships[DIRECTIONS * MAX_SIDE];
        PlacementSet through =
            pset_and(position->known.candidates[size], placements_through(rules, cell)[size]);
        for (int i = pset_list(through, size, ships); i-- > 0;) {
            bool last = bb_count(rules->cells[ships[i]] & position->unshot) == 1;
            Shot shot = answer_hit(rules, ships[i], last, cell);
            layouts[kind_of(rules, shot)] += counter->holding[ships[i]];
            layouts[KIND_MISS] -= counter->holding[ships[i]];
        }
    }
    for (int kind = 0; kind < KINDS; kind++)
        chances[kind] = (double)layouts[kind] / (double)counter->layouts;
    return true;
}

/* A cover's weight is the number of ways to place the other ships, clashes allowed. */
static bool keep_cover(Search *search, const Partial *cover) {
    AnswerSampler *sampler = search->context;
    int sizes = search->rules->size_count, count = sampler->cover_count;
    double weight = 1;
    for (int size = 0; size < sizes; size++)
        weight = times_arrangements(weight, pset_count(cover->candidates[size]), cover->left[size]);
    if (weight == 0 || count == MOST_ANSWER_COVERS)
        return weight == 0;
    memcpy(&sampler->covers[count], cover,
           __builtin_offsetof(Partial, candidates) + (size_t)sizes * sizeof(PlacementSet));
    sampler->weight_to[count] = weight + (count ? sampler->weight_to[count - 1] : 0);
    sampler->cover_count++;
    return true;
}

static const Partial *pick_cover(const AnswerSampler *sampler, Rng *rng) {
    int first = 0, count = sampler->cover_count;
    double point = count > 1 ? rng_fraction(rng) * sampler->weight_to[count - 1] : 0;
    for (int half; (half = count / 2) > 0; count -= half)
        first += sampler->weight_to[first + half - 1] <= point ? half : 0;
    return &sampler->covers[first];
}

/* An attempt is dropped whole on any clash. */
static bool draw_sample(const Rules *rules, const Partial *cover, Rng *rng, Sample *sample) {
    Bitboard cells = cover->cells, denied = NO_CELLS;
    int placed = cover->placed;
    for (int size = 0; size < rules->size_count; size++)
        for (int twin = 0; twin < cover->left[size]; twin++) {
            PlacementSet set = cover->candidates[size];
            Placement ship = pset_nth(set, size, rng_below(rng, pset_count(set)));
            if (bb_any(rules->cells[ship] & denied))
                return false;
            cells |= rules->cells[ship], denied |= rules->halo[ship];
            sample->layout.ships[placed++] = ship;
        }
    memcpy(sample->layout.ships, cover->ships, (size_t)cover->placed * sizeof(Placement));
    sample->cells = cells;
    return true;
}

static void fill_samples(AnswerSampler *sampler, const Position *position, Rng *rng) {
    Search search = {position->rules, ANSWER_COVER_BUDGET, keep_cover, sampler};
    sampler->cover_count = 0;
    if (!search_covers(&search, &position->known, position->hits)) {
        sampler->rest_until = position->shot_count + RESTING_SHOTS;
        return;
    }
    for (int attempt = 0; attempt < ATTEMPTS && sampler->size < ANSWER_SAMPLES; attempt++)
        sampler->size += draw_sample(position->rules, pick_cover(sampler, rng), rng,
                                     &sampler->samples[sampler->size]);
}

void answer_chances(AnswerSampler *sampler, const Position *position, Shot shot, Rng *rng,
                    double *chances) {
    const Rules *rules = position->rules;
    if (count_kinds(sampler->counter, position, shot.cell, chances)) {
        sampler->size = 0;
        return;
    }
    if (sampler->size < ANSWER_SAMPLES * 3 / 4 && position->shot_count >= sampler->rest_until)
        fill_samples(sampler, position, rng);
    int votes[KINDS] = {0}, voters = sampler->size + 1, kept = 0;
    votes[kind_of(rules, shot)]++;
    for (const Sample *sample = sampler->samples; sample < sampler->samples + sampler->size;
         sample++) {
        Shot own =
            answer_shot(rules, sample->layout.ships, sample->cells & position->unshot, shot.cell);
        votes[kind_of(rules, own)]++;
        sampler->samples[kept] = *sample;
        kept += own.answer == shot.answer && own.size == shot.size && own.ship == shot.ship;
    }
    sampler->size = kept;
    for (int kind = 0; kind < KINDS; kind++)
        chances[kind] = (double)votes[kind] / voters;
}
