/* The rules as a handle. Every handle that is made from them counts as a user, and the last user to
 * be freed frees them. Nothing else in them changes. */
#pragma once

#include "library/handles/handle.h"
#include "library/text/rules_text.h"
#include "placers/uniform.h"

struct battlesim_rules {
    Handle handle;
    int users;
    StatedRules stated;
    Rules *tables;
    Uniform *uniform;
};

battlesim_status open_rules(const StatedRules *stated, battlesim_rules **rules);

/* Adds a user, which must call battlesim_rules_free. */
battlesim_rules *share_rules(const battlesim_rules *rules);
