#include "library/handles/spec.h"

#include <string.h>

#include "library/text/words.h"

const char *battlesim_strategy(int index) {
    for (int i = 0; STRATEGIES[i]; i++)
        if (i == index)
            return STRATEGIES[i]->name;
    return NULL;
}

static battlesim_status choose_strategy(const char *kind, Spec *spec) {
    char known[BATTLESIM_TEXT_SIZE] = "";
    for (int i = 0; STRATEGIES[i]; i++) {
        const Strategy *strategy = STRATEGIES[i];
        append_text(known, "%s%s", i ? ", " : "", strategy->name);
        if (strcmp(kind, strategy->name))
            continue;
        *spec = (Spec){.strategy = strategy, .mistakes = MISTAKES.standard};
        for (int option = 0; option < MAX_OPTIONS; option++)
            spec->options[option] = strategy->options[option].standard;
        return choose_placer(strategy->learning ? "adaptive" : "uniform", &spec->placer);
    }
    return fail(BATTLESIM_BAD_ARGUMENT, "unknown strategy '%s'; expected one of %s", kind, known);
}

static battlesim_status read_value(const Option *option, const char *text, double *value) {
    if (!read_number(text, value) || *value < option->lowest || *value > option->highest ||
        (option->whole && *value != (double)(int64_t)*value))
        return fail(BATTLESIM_BAD_ARGUMENT, "%s: expected a %snumber from %.10g to %.10g, got '%s'",
                    option->name, option->whole ? "whole " : "", option->lowest, option->highest,
                    text);
    return BATTLESIM_OK;
}

static battlesim_status read_prior(const char *name, Spec *spec) {
    TRY(choose_placer(name, &spec->prior));
    if (spec->prior.adapts)
        return fail(BATTLESIM_BAD_ARGUMENT, "adaptive follows an opponent, so it is no prior");
    return BATTLESIM_OK;
}

static battlesim_status read_option(const char *name, const char *value, Spec *spec) {
    const Strategy *strategy = spec->strategy;
    char known[BATTLESIM_TEXT_SIZE] = "";
    for (int i = 0; i < MAX_OPTIONS && strategy->options[i].name; i++) {
        if (!strcmp(name, strategy->options[i].name))
            return read_value(&strategy->options[i], value, &spec->options[i]);
        append_text(known, "%s, ", strategy->options[i].name);
    }
    if (!strcmp(name, MISTAKES.name))
        return read_value(&MISTAKES, value, &spec->mistakes);
    if (!strcmp(name, "placer"))
        return choose_placer(value, &spec->placer);
    if (!strcmp(name, "prior") && strategy->learning)
        return read_prior(value, spec);
    return fail(BATTLESIM_BAD_ARGUMENT, "unknown %s option '%s'; expected %s%s%s or placer",
                strategy->name, name, known, strategy->learning ? "prior, " : "", MISTAKES.name);
}

battlesim_status read_spec(const char *text, Spec *spec) {
    char folded[LONGEST_TEXT + 1], *rest = folded;
    TRY(fold_text(text, folded));
    char *head = cut_word(&rest, ":"), *kind = cut_word(&head, "=");
    TRY(choose_strategy(head ? cut_word(&head, "") : kind, spec));

    /* Only known options get as far as this list, which ends with NULL. */
    const char *given[MAX_OPTIONS + 4] = {0};
    for (int count = 0; rest;) {
        char *value = cut_word(&rest, ","), *name = cut_word(&value, "=");
        if (!*name && !value)
            continue;
        if (!value)
            return fail(BATTLESIM_BAD_ARGUMENT, "the option '%s' needs a value", name);
        if (find_word(name, given) >= 0)
            return fail(BATTLESIM_BAD_ARGUMENT, "the option '%s' is given twice", name);
        TRY(read_option(name, cut_word(&value, ""), spec));
        given[count++] = name;
    }
    return BATTLESIM_OK;
}
