#include "luck/peeking.h"

/* Low ratios find a slight edge in many games, and the highest finds perfect play in a few. */
static const double ODDS_RATIOS[PEEKING_BETS] = {1.04, 1.1, 1.25, 1.6, 3, 10, 4096};

/* The share of the wealth that is not staked, so that no one game loses it all. */
#define RESERVE (1.0 / 64)

/* Adds the wealth of the gambler who is not shown the ship `hidden`. */
static void bet_on_ship(const Rules *rules, const Layout *layout, int hidden, const uint8_t *cells,
                        int count, double *total) {
    const Placement *ships = layout->ships;
    int size = placement_size(ships[hidden]), later = rules->ship_count - hidden - 1;
    PlacementSet possible = pset_clear_of(rules, rules->on_board[size], size, ships, hidden);
    possible = pset_clear_of(rules, possible, size, ships + hidden + 1, later);

    double wealth[PEEKING_BETS];
    for (int bet = 0; bet < PEEKING_BETS; bet++)
        wealth[bet] = 1;
    for (int i = 0, left = pset_count(possible); i < count && left > 1; i++) {
        PlacementSet through = pset_and(possible, placements_through(rules, cells[i])[size]);
        int covering = pset_count(through);
        if (!covering)
            continue;
        bool hit = bb_has(rules->cells[ships[hidden]], cells[i]);
        for (int bet = 0; bet < PEEKING_BETS; bet++) {
            double ratio = ODDS_RATIOS[bet];
            wealth[bet] *= (hit ? ratio : 1) * left / (left + covering * (ratio - 1));
        }
        possible = hit ? through : pset_without(possible, through);
        left = hit ? covering : left - covering;
    }
    for (int bet = 0; bet < PEEKING_BETS; bet++)
        total[bet] += wealth[bet];
}

void bet_on_hits(const Rules *rules, const Layout *layout, const uint8_t *cells, int count,
                 double *wealth) {
    double total[PEEKING_BETS] = {0};
    for (int hidden = 0; hidden < rules->ship_count; hidden++)
        bet_on_ship(rules, layout, hidden, cells, count, total);
    for (int bet = 0; bet < PEEKING_BETS; bet++)
        wealth[bet] = RESERVE + (1 - RESERVE) * total[bet] / rules->ship_count;
}
