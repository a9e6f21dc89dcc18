#include "library/handles/hider.h"

#include "base/memory.h"
#include "library/text/words.h"

battlesim_status choose_placer(const char *name, PlacerChoice *choice) {
    *choice = (PlacerChoice){.adapts = !strcmp(name, "adaptive")};
    const char *dealing = choice->adapts ? "guarded" : name;
    char known[BATTLESIM_TEXT_SIZE] = "uniform";
    for (const Heuristic *heuristic = HEURISTICS; heuristic->name; heuristic++) {
        append_text(known, ", %s", heuristic->name);
        if (!strcmp(dealing, heuristic->name))
            choice->heuristic = heuristic;
    }
    for (const Weighting *weighting = WEIGHTINGS; weighting->name; weighting++) {
        append_text(known, ", %s", weighting->name);
        if (!strcmp(dealing, weighting->name))
            choice->weighting = weighting;
    }
    if (!choice->heuristic && !choice->weighting && strcmp(name, "uniform"))
        return fail(BATTLESIM_BAD_ARGUMENT, "unknown placer '%s'; expected %s or adaptive", name,
                    known);
    return BATTLESIM_OK;
}

static battlesim_status make_placer(const PlacerChoice *choice, const battlesim_rules *rules,
                                    Placer *placer) {
    const Rules *tables = rules->tables;
    if (choice->heuristic ? !heuristics_fit(tables) : rules->uniform->method >= FLEET_JAMMED)
        return fail(BATTLESIM_TOO_CROWDED, "the fleet is too tight a fit for this placer; use a "
                                           "larger board or fewer ships");
    const Weights *weights = NULL;
    if (choice->weighting && !(weights = weights_fit(choice->weighting, tables, rules->uniform)))
        return out_of_memory();
    *placer = (Placer){.rules = tables,
                       .uniform = choice->heuristic ? NULL : rules->uniform,
                       .weights = weights,
                       .heuristic = choice->heuristic};
    return BATTLESIM_OK;
}

battlesim_status hider_prepare(Hider *hider, const battlesim_rules *rules) {
    if (!hider->placer.rules)
        TRY(make_placer(&hider->choice, rules, &hider->placer));
    if (hider->choice.adapts && !hider->adaptive &&
        !(hider->adaptive = adaptive_create(&hider->placer, rules->stated.firing)))
        return out_of_memory();
    return BATTLESIM_OK;
}

Layout hider_deal(Hider *hider, uint64_t seed, uint64_t game) {
    return hider->adaptive ? adaptive_deal(hider->adaptive, seed, game)
                           : placer_deal(&hider->placer, seed, game);
}

void hider_free(Hider *hider) {
    release(hider->adaptive);
    release((void *)hider->placer.weights);
}
