/* Models an opponent's hiding, and exploits it.
 *
 * While it exploits, it takes `expert`'s shot unless a useful model makes another cell much
 * likelier. Once a clear bias has done so in a game, it mostly fires by the belief alone.
 * An opponent who adapts can turn that against it, so it exploits only as often as its bankroll
 * allows (bankroll.h), and otherwise plays as `wary`. */
#include <string.h>

#include "base/memory.h"
#include "game/referee.h"
#include "learning/bankroll.h"
#include "learning/belief.h"
#include "odds/sampling/importance.h"
#include "play/games.h"

extern const Strategy EXPERT, WARY;

enum { EXPERT_MEMO = (1 << 18) / WORK_DIVISOR, LAST_SHIPS = 3 };

/* The benchmark has this many games of `wary`, over the cells of the board. */
enum { BENCHMARK_CELLS = 50000 / WORK_DIVISOR };

/* The belief overrules `expert` when it favours another cell by this much more than NO_BIAS
 * does. */
#define MARGIN 1.15f

/* An opponent has a clear bias when the mixture gives NO_BIAS less than this. */
#define CLEAR_BIAS 0.35f

/* The most that random noise adds to a cell's score in a salvo. */
#define TIE_NOISE 0.02f

typedef struct {
    Player *expert, *wary;
    OpponentModel model;
    Observations first_observed;
    Bankroll bankroll;
    Benchmark benchmark;
    int benchmark_salvo; /* the shots in each turn of its games; 0 until they are played */
    Belief belief;
    Belief shown; /* to people, so that looking at it changes no shot */
    int salvo;    /* the most shots that it has fired at once in this series */
    bool begun, exploiting, learnt, has_overruled;
} Champion;

static void destroy(void *state) {
    Champion *champion = state;
    player_destroy(champion->expert);
    player_destroy(champion->wary);
    release(champion);
}

static void *create(const Rules *rules, const double *options) {
    (void)options;
    Champion *champion = allocate_zeros(sizeof *champion);
    const double standard[MAX_OPTIONS] = {EXPERT.options[0].standard};
    if (!champion)
        return NULL;
    if (!(champion->expert = player_create(rules, &EXPERT, standard, 0, EXPERT_MEMO)) ||
        !(champion->wary = player_create(rules, &WARY, standard, 0, 0))) {
        destroy(champion);
        return NULL;
    }
    model_init(&champion->model, rules);
    champion->first_observed = champion->model.observed;
    champion->bankroll = FIRST_BANKROLL, champion->salvo = 1;
    return champion;
}

static void start_series(void *state) {
    Champion *champion = state;
    champion->bankroll = FIRST_BANKROLL, champion->salvo = 1;
    if (!champion->learnt)
        return;
    champion->model.observed = champion->first_observed;
    model_update_priors(&champion->model);
    champion->learnt = false;
}

static void expect(void *state, const Placer *placer) {
    Champion *champion = state;
    start_series(champion);
    model_pretrain(&champion->model, placer);
    champion->first_observed = champion->model.observed;
}

static void start_game(void *state) {
    Champion *champion = state;
    champion->has_overruled = champion->begun = false;
    belief_start_game(&champion->belief, &champion->model);
}

static void begin(Champion *champion, Rng *rng) {
    if (champion->begun)
        return;
    champion->begun = true;
    player_start(champion->expert, rng_next(rng), 0);
    player_start(champion->wary, rng_next(rng), 0);
    champion->exploiting = rng_chance(rng, bankroll_risk(&champion->bankroll));
}

static Player *caught_up(Player *adviser, const Position *position) {
    while (adviser->position.shot_count < position->shot_count)
        player_record(adviser, position->shots[adviser->position.shot_count]);
    return adviser;
}

static Cell likeliest_of(const float *chances, Bitboard cells, int cell_count) {
    FLOAT_ALIGNED float among[BOARD_BITS];
    int lanes = whole_floats(cell_count);
    EACH_FLOAT_VECTOR (first, lanes)
        FLOATS_AT(among + first) = floats_where(bb_byte(&cells, first), FLOATS_AT(chances + first));
    return bb_first(cells & cells_from(among, lanes, floats_highest(among, lanes)));
}

static bool overrules(const Belief *belief, Cell best, Cell usual) {
    const float *chance = belief->chance, *plain = belief->plain.chance;
    return chance[best] * plain[usual] > MARGIN * chance[usual] * larger(plain[best], plain[usual]);
}

/* `expert` is slow while many ships are afloat, but for the openings that it remembers, and most of
 * its gain comes from the search for the last few. So once a clear bias has overruled it, it is
 * asked only in that search. */
static bool asks_expert(const Champion *champion, const Position *position) {
    bool last_search = position->rules->ship_count - position->known.placed <= LAST_SHIPS &&
                       !bb_any(position_open_hits(position));
    return !champion->has_overruled || last_search;
}

static Cell choose_exploiting(Champion *champion, const Position *position) {
    Belief *belief = &champion->belief;
    Bitboard sure = champion->has_overruled ? position_sure_hits(position) : NO_CELLS;
    if (bb_any(sure))
        return bb_first(sure);
    if (!model_is_useful(&champion->model) || !belief_of_cells(belief, &champion->model, position))
        return player_choose(caught_up(champion->expert, position));
    Cell best = likeliest_of(belief->chance, position->unshot, position->rules->cell_count);
    if (!asks_expert(champion, position))
        return best;
    Cell usual = player_choose(caught_up(champion->expert, position));
    if (!belief_of_plain_cells(belief, position) || !overrules(belief, best, usual))
        return usual;
    champion->has_overruled |= champion->model.observed.mixture[NO_BIAS] < CLEAR_BIAS;
    return best;
}

static Cell choose(const Turn *turn) {
    Champion *champion = turn->state;
    begin(champion, turn->rng);
    return champion->exploiting ? choose_exploiting(champion, turn->position)
                                : player_choose(caught_up(champion->wary, turn->position));
}

/* Returns the shots that exploiting takes. If it was exploiting, its game goes on from where it
 * stopped. */
static int finish_exploiting(Champion *champion, Position position, const Layout *layout,
                             Rng *rng) {
    if (!champion->exploiting) {
        position_start(&position, position.rules);
        start_game(champion);
        begin(champion, rng);
    }
    Referee referee;
    referee_start(&referee, position.rules, layout);
    for (int shot = 0; shot < position.shot_count; shot++)
        referee_answer(&referee, position.shots[shot].cell);
    while (!referee_all_sunk(&referee))
        position_record(&position,
                        referee_answer(&referee, choose_exploiting(champion, &position)));
    return position.shot_count;
}

/* It sees the board through no symmetry, so random noise breaks its ties. */
static void aim_exploiting(Champion *champion, const Position *position, Rng *rng, Salvo *salvo) {
    float chances[MAX_PLACEMENTS];
    if (!model_is_useful(&champion->model) ||
        !belief_of_candidates(&champion->belief, &champion->model, position, chances))
        return player_choose_salvo(caught_up(champion->expert, position), salvo);
    Aim aim;
    aim_start(&aim, position, chances, weights_to_win(position->rules, salvo));
    for (Cell cell = 0; cell < position->rules->cell_count; cell++)
        aim.bias[cell] += TIE_NOISE * (float)rng_fraction(rng);
    aim_fill(&aim, salvo);
}

static void choose_salvo(const Turn *turn, Salvo *salvo) {
    Champion *champion = turn->state;
    begin(champion, turn->rng);
    champion->salvo = salvo->count > champion->salvo ? salvo->count : champion->salvo;
    if (!champion->exploiting)
        player_choose_salvo(caught_up(champion->wary, turn->position), salvo);
    else
        aim_exploiting(champion, turn->position, turn->rng, salvo);
}

/* Returns the shots that exploiting takes from the start, in salvos of `count`. */
static int salvos_exploiting(Champion *champion, const Rules *rules, int count,
                             const Layout *layout, Rng *rng) {
    start_game(champion);
    begin(champion, rng);
    Position position;
    position_start(&position, rules);
    Referee referee;
    referee_start(&referee, rules, layout);
    while (!referee_all_sunk(&referee)) {
        int unshot = bb_count(position.unshot);
        Salvo salvo = {.count = count < unshot ? count : unshot};
        aim_exploiting(champion, &position, rng, &salvo);
        salvo_simulate(&salvo, &referee, &position);
    }
    return position.shot_count;
}

/* The games are the same in every series, so they are played only once. */
static const Benchmark *benchmark_of(Champion *champion, const Rules *rules) {
    Benchmark *benchmark = &champion->benchmark;
    if (champion->benchmark_salvo == champion->salvo)
        return benchmark;
    champion->benchmark_salvo = champion->salvo;
    *benchmark = (Benchmark){0};
    Position empty;
    position_start(&empty, rules);
    Rng rng = rng_for(UINT64_MAX, STREAM_LAYOUT, 0);
    int games = BENCHMARK_CELLS / (rules->cell_count > 50 ? rules->cell_count : 50);
    /* In a crowded sea most draws come to a dead end. */
    for (int draw = 0; draw < 20 * games && benchmark->games < games; draw++) {
        Layout layout;
        if (importance_draw(&empty, &champion->model.priors[NO_BIAS], &rng, &layout) > 0) {
            sort_ships(layout.ships, rules->ship_count);
            benchmark_add(benchmark,
                          play_salvos(champion->wary, champion->salvo, &layout, rng_next(&rng), 0));
        }
    }
    return benchmark;
}

/* A layout that is shown tells what exploiting gains, whether it was drawn or not. One that stays
 * hidden does not, and a guess at it would flatter the belief that made the guess. */
static float gain_by_exploiting(Champion *champion, const Turn *turn, const Layout *shown,
                                bool won) {
    const Position *position = turn->position;
    const Benchmark *benchmark = benchmark_of(champion, position->rules);
    float risk = bankroll_risk(&champion->bankroll);
    if (!shown || risk == 0)
        return champion->exploiting ? gain_of_duel(benchmark, position->shot_count, won) : 0;
    int shots = champion->salvo > 1 ? salvos_exploiting(champion, position->rules, champion->salvo,
                                                        shown, turn->rng)
                                    : finish_exploiting(champion, *position, shown, turn->rng);
    return risk * gain_of_game(benchmark, shots);
}

/* A duel of salvos may end with more open hits than belief_update copes with. */
static bool update_belief(Champion *champion, const Position *position) {
    float unused[MAX_PLACEMENTS];
    return belief_update(&champion->belief, &champion->model, position) ||
           (champion->salvo > 1 &&
            belief_of_candidates(&champion->belief, &champion->model, position, unused));
}

static void end_duel(const Turn *turn, const Layout *shown) {
    Champion *champion = turn->state;
    OpponentModel *model = &champion->model;
    const Position *position = turn->position;
    begin(champion, turn->rng);
    champion->learnt = true;
    bool won = bb_count(position->hits) == position->rules->ship_cells;
    float shares[HYPOTHESES];
    Layout layout;
    bool has_layout = true;
    if (shown) {
        layout = *shown;
        model_posterior(model, shown, shares);
    } else {
        has_layout = update_belief(champion, position) &&
                     belief_guess(&champion->belief, model, position, turn->rng, &layout);
        memcpy(shares, champion->belief.shares, sizeof shares);
    }
    bankroll_settle(&champion->bankroll, gain_by_exploiting(champion, turn, shown, won), won);
    if (!has_layout)
        return;
    model_note_shots(model, position);
    model_learn(model, &layout, shares, !shown && !won);
}

static const float *belief(const Turn *turn) {
    Champion *champion = turn->state;
    Belief *shown = &champion->shown;
    belief_start_game(shown, &champion->model);
    return belief_of_cells(shown, &champion->model, turn->position) ? shown->chance : NULL;
}

static Findings findings(const void *state) {
    const Champion *champion = state;
    Findings found = model_findings(&champion->model);
    found.risk = bankroll_risk(&champion->bankroll);
    return found;
}

static const Learning LEARNING = {expect, start_series, end_duel, belief, findings};

const Strategy CHAMPION = {
    .name = "champion",
    .version = 8,
    .summary = "Learns how an opponent hides and shoots. The strongest in a contest.",
    .choose = choose,
    .choose_salvo = choose_salvo,
    .create = create,
    .start_game = start_game,
    .destroy = destroy,
    .learning = &LEARNING,
};
