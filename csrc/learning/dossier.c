#include "learning/dossier.h"

#include <string.h>

#include "base/memory.h"
#include "odds/sampling/importance.h"

static const float FIRST_TRUST[THEORIES] = {
    [NO_HABIT] = 0.4f,        [SPACING_ALONE] = 0.05f,  [MILD_LEAN] = 0.1f,
    [STRONG_LEAN] = 0.1f,     [LIKED_PLACES] = 0.05f,   [RECENT_PLACES] = 0.05f,
    [MILD_AVOIDANCE] = 0.05f, [KEEN_AVOIDANCE] = 0.05f, [SAME_FLEET] = 0.15f,
};

/* What is kept from one duel to the next, at the most. */
#define TRUST_KEPT 0.88f
#define LATELY_KEPT 0.85f
#define GAPS_KEPT 0.97f
#define ATTENTION_KEPT 0.97f
#define LEAST_TRUST 0.002f

/* A placer is studied on so many layouts, which then count as no more than so many duels. */
enum {
    STUDIED_LAYOUTS = 2000 / WORK_DIVISOR,
    STUDIED_DUELS = 100,
    USUAL_LAYOUTS = 500 / WORK_DIVISOR
};

/* No run that is likely to be played deals these layouts. */
#define STUDY_SEED UINT64_C(0x57D1ED5EED)

void dossier_init(Dossier *dossier, const Rules *rules) {
    dossier->notes.most_layouts = STUDIED_DUELS;
    atlas_init(&dossier->atlas, rules);
    memcpy(dossier->notes.trust, FIRST_TRUST, sizeof FIRST_TRUST);
    for (int ship = 0; ship < rules->size_count * MAX_PER_SIZE; ship++)
        dossier->priors[NO_HABIT].of[ship] = dossier->priors[SPACING_ALONE].of[ship] = 1;
    Position empty;
    position_start(&empty, rules);
    Rng rng = rng_for(0, STREAM_LAYOUT, 0);
    for (int i = 0; i < USUAL_LAYOUTS; i++) {
        Layout layout;
        if (importance_draw(&empty, &dossier->priors[NO_HABIT], &rng, &layout) > 0)
            gaps_add(&dossier->usual_gaps, rules, &layout);
    }
    dossier_revise(dossier);
}

void dossier_revise(Dossier *dossier) {
    const Atlas *atlas = &dossier->atlas;
    Notes *notes = &dossier->notes;
    Prior *priors = dossier->priors;
    notes->liking = gaps_liking(&notes->gaps, &dossier->usual_gaps);
    prior_by_cells(&priors[MILD_LEAN], atlas, &notes->always, true, 6);
    prior_by_cells(&priors[STRONG_LEAN], atlas, &notes->always, true, 0.05f);
    prior_by_placements(&priors[STRONG_LEAN], atlas, &notes->always, true, 20,
                        &priors[STRONG_LEAN]);
    prior_by_placements(&priors[LIKED_PLACES], atlas, &notes->always, false, 10,
                        &priors[STRONG_LEAN]);
    prior_by_cells(&priors[RECENT_PLACES], atlas, &notes->lately, false, 1);
    prior_by_placements(&priors[RECENT_PLACES], atlas, &notes->lately, false, 5,
                        &priors[RECENT_PLACES]);
    prior_by_neglect(&priors[MILD_AVOIDANCE], atlas, notes->attention, 0.7f);
    prior_by_neglect(&priors[KEEN_AVOIDANCE], atlas, notes->attention, 2);
}

void dossier_credit(const Dossier *dossier, const Layout *layout, float *shares) {
    const Rules *rules = dossier->atlas.rules;
    const Notes *notes = &dossier->notes;
    Layout sorted = *layout;
    sort_ships(sorted.ships, rules->ship_count);
    float chances[MOST_FLEETS];
    fleets_chances(&notes->fleets, chances);
    int fleet = fleets_find(&notes->fleets, rules, &sorted);
    double spaced = spacing_weight(rules, layout, &notes->liking), total = 0, parts[THEORIES];
    for (Theory theory = NO_HABIT; theory < SAME_FLEET; theory++) {
        parts[theory] = theory == NO_HABIT ? 1 : spaced;
        for (int i = 0; i < rules->ship_count; i++)
            parts[theory] *= dossier->priors[theory].of[layout->ships[i]];
    }
    parts[SAME_FLEET] = fleet < 0 ? 0 : chances[fleet] * dossier->atlas.arrangements;
    for (Theory theory = NO_HABIT; theory < THEORIES; theory++)
        total += parts[theory] *= notes->trust[theory];
    for (Theory theory = NO_HABIT; theory < THEORIES; theory++)
        shares[theory] = (float)(parts[theory] / total);
}

void dossier_learn(Dossier *dossier, const Layout *layout, const float *shares, bool guessed) {
    const Rules *rules = dossier->atlas.rules;
    Notes *notes = &dossier->notes;
    /* Before the first layout, no theory could foretell anything. */
    float kept = notes->duels ? smaller(1 - 1 / ((float)notes->duels + 1.5f), TRUST_KEPT) : 1;
    for (Theory theory = NO_HABIT; theory < THEORIES; theory++)
        notes->trust[theory] =
            larger(kept * notes->trust[theory] + (1 - kept) * shares[theory], LEAST_TRUST);
    notes->duels++;
    places_fade(&notes->lately, rules, LATELY_KEPT);
    places_add(&notes->lately, rules, layout);
    places_add(&notes->always, rules, layout);
    if (notes->always.layouts > notes->most_layouts)
        places_fade(&notes->always, rules, notes->most_layouts / notes->always.layouts);
    for (Gap gap = 0; gap < GAPS; gap++)
        notes->gaps.at[gap] = faded(notes->gaps.at[gap], GAPS_KEPT);
    gaps_add(&notes->gaps, rules, layout);
    if (!guessed) {
        Layout sorted = *layout;
        sort_ships(sorted.ships, rules->ship_count);
        fleets_add(&notes->fleets, rules, &sorted);
    }
    dossier_revise(dossier);
}

void dossier_note_shots(Dossier *dossier, const Position *position) {
    float *attention = dossier->notes.attention, cells = (float)position->rules->cell_count;
    EACH_FLOAT (cell, BOARD_BITS)
        attention[cell] = faded(attention[cell], ATTENTION_KEPT);
    for (int shot = 0; shot < position->shot_count; shot++)
        attention[position->shots[shot].cell] += 1 - (float)shot / cells;
}

void dossier_study(Dossier *dossier, const Placer *placer) {
    uint64_t end = placer->listed ? placer->listed_count : STUDIED_LAYOUTS;
    Notes *notes = &dossier->notes;
    notes->most_layouts = STUDIED_LAYOUTS;
    for (uint64_t game = end > STUDIED_LAYOUTS ? end - STUDIED_LAYOUTS : 0; game < end; game++) {
        Layout layout = placer_deal(placer, STUDY_SEED, game);
        float shares[THEORIES];
        dossier_credit(dossier, &layout, shares);
        dossier_learn(dossier, &layout, shares, !placer->listed);
    }
    notes->most_layouts = STUDIED_DUELS;
}

bool prior_of_placer(Prior *prior, const Placer *placer) {
    if (placer->weights) {
        *prior = placer->weights->prior;
        return true;
    }
    Dossier *dossier = allocate_zeros(sizeof *dossier);
    if (!dossier)
        return false;
    dossier_init(dossier, placer->rules);
    dossier_study(dossier, placer);
    const Notes *notes = &dossier->notes;
    memset(prior, 0, sizeof *prior);
    /* A theory of whole fleets has no prior of its own; that of the liked places comes nearest. */
    for (Theory theory = NO_HABIT; theory < THEORIES; theory++)
        EACH_FLOAT (ship, placer->rules->size_count * MAX_PER_SIZE)
            prior->of[ship] +=
                notes->trust[theory] *
                dossier->priors[theory == SAME_FLEET ? LIKED_PLACES : theory].of[ship];
    free(dossier);
    return true;
}

Findings dossier_findings(const Dossier *dossier) {
    const Rules *rules = dossier->atlas.rules;
    const Notes *notes = &dossier->notes;
    float seen = 0, usual = 0;
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        if (bb_count(neighbours(rules, bb_of(cell))) < 4)
            seen += notes->always.cells[cell], usual += dossier->atlas.usual[cell];
    Findings findings = {notes->duels, .border = seen * inverse(usual * notes->always.layouts),
                         .closeness = notes->liking.at[rules->apart ? ONE_BETWEEN : SIDE_BY_SIDE]};
    memcpy(findings.trust, notes->trust, sizeof findings.trust);
    return findings;
}
