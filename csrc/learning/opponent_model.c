#include "learning/opponent_model.h"

#include <string.h>

#include "base/memory.h"
#include "odds/sampling/importance.h"

static const float FIRST_MIXTURE[HYPOTHESES] = {
    [NO_BIAS] = 0.4f,          [SPACING_ALONE] = 0.05f,  [MILD_CELL_BIAS] = 0.1f,
    [STRONG_CELL_BIAS] = 0.1f, [LIKED_PLACES] = 0.05f,   [RECENT_PLACES] = 0.05f,
    [MILD_AVOIDANCE] = 0.05f,  [KEEN_AVOIDANCE] = 0.05f, [SAME_FLEET] = 0.15f,
};

/* Forgetting factors: the most that is kept from one duel to the next. */
#define MIXTURE_KEPT 0.88f
#define LATELY_KEPT 0.85f
#define GAPS_KEPT 0.97f
#define ATTENTION_KEPT 0.97f
#define LEAST_MIXTURE 0.002f

/* The evidence starts at 1. Its bounds let it turn within a few duels, as in a CUSUM test. */
#define MOST_EVIDENCE 8.0f
#define LEAST_EVIDENCE 0.125f
#define ENOUGH_EVIDENCE 0.75f

/* Pretraining uses STUDIED_LAYOUTS, which then count for at most STUDIED_DUELS duels. */
enum {
    STUDIED_LAYOUTS = 2000 / WORK_DIVISOR,
    STUDIED_DUELS = 100,
    USUAL_LAYOUTS = 500 / WORK_DIVISOR
};

/* No run that is likely to be played deals these layouts. */
#define STUDY_SEED UINT64_C(0x57D1ED5EED)

void model_init(OpponentModel *model, const Rules *rules) {
    model->observed.most_layouts = STUDIED_DUELS, model->observed.evidence = 1;
    placement_index_init(&model->index, rules);
    memcpy(model->observed.mixture, FIRST_MIXTURE, sizeof FIRST_MIXTURE);
    for (int ship = 0; ship < rules->size_count * MAX_PER_SIZE; ship++)
        model->priors[NO_BIAS].of[ship] = model->priors[SPACING_ALONE].of[ship] = 1;
    Position empty;
    position_start(&empty, rules);
    Rng rng = rng_for(0, STREAM_LAYOUT, 0);
    for (int i = 0; i < USUAL_LAYOUTS; i++) {
        Layout layout;
        if (importance_draw(&empty, &model->priors[NO_BIAS], &rng, &layout) > 0)
            gaps_add(&model->usual_gaps, rules, &layout);
    }
    model_update_priors(model);
}

void model_update_priors(OpponentModel *model) {
    const PlacementIndex *index = &model->index;
    Observations *observed = &model->observed;
    Prior *priors = model->priors;
    observed->ratios = gap_ratios(&observed->gaps, &model->usual_gaps);
    prior_by_cells(&priors[MILD_CELL_BIAS], index, &observed->always, true, 6);
    prior_by_cells(&priors[STRONG_CELL_BIAS], index, &observed->always, true, 0.05f);
    prior_by_placements(&priors[STRONG_CELL_BIAS], index, &observed->always, true, 20,
                        &priors[STRONG_CELL_BIAS]);
    prior_by_placements(&priors[LIKED_PLACES], index, &observed->always, false, 10,
                        &priors[STRONG_CELL_BIAS]);
    prior_by_cells(&priors[RECENT_PLACES], index, &observed->lately, false, 1);
    prior_by_placements(&priors[RECENT_PLACES], index, &observed->lately, false, 5,
                        &priors[RECENT_PLACES]);
    prior_by_neglect(&priors[MILD_AVOIDANCE], index, observed->attention, 0.7f);
    prior_by_neglect(&priors[KEEN_AVOIDANCE], index, observed->attention, 2);
}

void model_posterior(const OpponentModel *model, const Layout *layout, float *shares) {
    const Rules *rules = model->index.rules;
    const Observations *observed = &model->observed;
    Layout sorted = *layout;
    sort_ships(sorted.ships, rules->ship_count);
    float chances[MOST_FLEETS];
    fleets_chances(&observed->fleets, chances);
    int fleet = fleets_find(&observed->fleets, rules, &sorted);
    double spaced = spacing_weight(rules, layout, &observed->ratios), total = 0, parts[HYPOTHESES];
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < SAME_FLEET; hypothesis++) {
        parts[hypothesis] = hypothesis == NO_BIAS ? 1 : spaced;
        for (int i = 0; i < rules->ship_count; i++)
            parts[hypothesis] *= model->priors[hypothesis].of[layout->ships[i]];
    }
    parts[SAME_FLEET] = fleet < 0 ? 0 : chances[fleet] * model->index.arrangements;
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < HYPOTHESES; hypothesis++)
        total += parts[hypothesis] *= observed->mixture[hypothesis];
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < HYPOTHESES; hypothesis++)
        shares[hypothesis] = (float)(parts[hypothesis] / total);
}

void model_learn(OpponentModel *model, const Layout *layout, const float *shares, bool guessed) {
    const Rules *rules = model->index.rules;
    Observations *observed = &model->observed;
    float ratio = observed->mixture[NO_BIAS] / larger(shares[NO_BIAS], 1e-9f);
    observed->evidence = smaller(larger(observed->evidence * ratio, LEAST_EVIDENCE), MOST_EVIDENCE);
    /* Before the first layout the hypotheses predict alike, so the mixture stays as it is. */
    float kept =
        observed->duels ? smaller(1 - 1 / ((float)observed->duels + 1.5f), MIXTURE_KEPT) : 1;
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < HYPOTHESES; hypothesis++)
        observed->mixture[hypothesis] = larger(
            kept * observed->mixture[hypothesis] + (1 - kept) * shares[hypothesis], LEAST_MIXTURE);
    observed->duels++;
    places_fade(&observed->lately, rules, LATELY_KEPT);
    places_add(&observed->lately, rules, layout);
    places_add(&observed->always, rules, layout);
    if (observed->always.layouts > observed->most_layouts)
        places_fade(&observed->always, rules, observed->most_layouts / observed->always.layouts);
    for (Gap gap = 0; gap < GAPS; gap++)
        observed->gaps.at[gap] = faded(observed->gaps.at[gap], GAPS_KEPT);
    gaps_add(&observed->gaps, rules, layout);
    if (!guessed) {
        Layout sorted = *layout;
        sort_ships(sorted.ships, rules->ship_count);
        fleets_add(&observed->fleets, rules, &sorted);
    }
    model_update_priors(model);
}

bool model_is_useful(const OpponentModel *model) {
    return model->observed.duels && model->observed.evidence >= ENOUGH_EVIDENCE;
}

void model_note_shots(OpponentModel *model, const Position *position) {
    float *attention = model->observed.attention, cells = (float)position->rules->cell_count;
    EACH_FLOAT (cell, BOARD_BITS)
        attention[cell] = faded(attention[cell], ATTENTION_KEPT);
    for (int shot = 0; shot < position->shot_count; shot++)
        attention[position->shots[shot].cell] += 1 - (float)shot / cells;
}

void model_pretrain(OpponentModel *model, const Placer *placer) {
    uint64_t end = placer->listed ? placer->listed_count : STUDIED_LAYOUTS;
    Observations *observed = &model->observed;
    observed->most_layouts = STUDIED_LAYOUTS;
    for (uint64_t game = end > STUDIED_LAYOUTS ? end - STUDIED_LAYOUTS : 0; game < end; game++) {
        Layout layout = placer_deal(placer, STUDY_SEED, game);
        float shares[HYPOTHESES];
        model_posterior(model, &layout, shares);
        model_learn(model, &layout, shares, !placer->listed);
    }
    observed->most_layouts = STUDIED_DUELS, observed->evidence = MOST_EVIDENCE;
}

bool prior_of_placer(Prior *prior, const Placer *placer) {
    if (placer->weights) {
        *prior = placer->weights->prior;
        return true;
    }
    OpponentModel *model = allocate_zeros(sizeof *model);
    if (!model)
        return false;
    model_init(model, placer->rules);
    model_pretrain(model, placer);
    const Observations *observed = &model->observed;
    memset(prior, 0, sizeof *prior);
    /* SAME_FLEET has no prior of its own, and that of LIKED_PLACES comes nearest. */
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < HYPOTHESES; hypothesis++)
        EACH_FLOAT (ship, placer->rules->size_count * MAX_PER_SIZE)
            prior->of[ship] +=
                observed->mixture[hypothesis] *
                model->priors[hypothesis == SAME_FLEET ? LIKED_PLACES : hypothesis].of[ship];
    release(model);
    return true;
}

Findings model_findings(const OpponentModel *model) {
    const Rules *rules = model->index.rules;
    const Observations *observed = &model->observed;
    float seen = 0, usual = 0;
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        if (bb_count(neighbours(rules, bb_of(cell))) < 4)
            seen += observed->always.cells[cell], usual += model->index.usual[cell];
    Findings findings = {
        observed->duels, .border = seen * inverse(usual * observed->always.layouts),
        .closeness = observed->ratios.at[rules->apart ? ONE_BETWEEN : SIDE_BY_SIDE]};
    memcpy(findings.mixture, observed->mixture, sizeof findings.mixture);
    return findings;
}
