#include "tune/wary/rivals.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "learning/adaptive_placer.h"
#include "play/games.h"
#include "tune/common.h"

extern const Strategy CHAMPION, EXPERT;

enum { DUELS = 100, POOL = 400, CHOICES = 16, TRIALS = 3, STUDIED = 120 };

/* A rival that reads `champion` prepares for its bold way from this chance of it. */
#define LIKELY_RISK 0.3f

typedef struct {
    const Placer *guarded, *hard_layouts;
    Trainer *reply;
    Player *champion, *expert;
    Player *learner; /* another `champion`, which expects `guarded` */
    AdaptivePlacer *adaptive;
    Layout pool[POOL], easy;
    Rng rng;
    int duel;
} Arena;

static Player *create(const Strategy *strategy, const Rules *rules) {
    const double standard[MAX_OPTIONS] = {strategy->options[0].standard};
    return player_create(rules, strategy, standard, 0, strategy->memo_size);
}

static const Symmetry *any_view(Arena *arena) {
    return &arena->expert->symmetries[rng_below(&arena->rng, MAX_SYMMETRIES)];
}

static Layout draw_from(Arena *arena, const Placer *placer) {
    Layout layout = placer_deal(placer, TUNING_SEED, rng_next(&arena->rng));
    layout = symmetry_move_all(any_view(arena), placer->rules, layout.ships);
    sort_ships(layout.ships, placer->rules->ship_count);
    return layout;
}

/* Returns the one of some layouts that a player is slowest on. */
static Layout slowest_for(Arena *arena, Player *player, const Layout *layouts) {
    const Layout *slowest = layouts;
    for (int choice = 0, most = 0; choice < CHOICES; choice++) {
        int shots = 0;
        for (int trial = 0; trial < TRIALS; trial++)
            shots += play_game(player, &layouts[choice], rng_next(&arena->rng), 0, NULL);
        if (shots > most)
            most = shots, slowest = &layouts[choice];
    }
    return *slowest;
}

/* Mirrors each ship on its own, and keeps how many pairs lie at each gap. A choice among such
 * layouts then shows no more of a habit than the first did. */
static Layout reshuffled(Arena *arena, const Layout *first) {
    const Rules *rules = arena->guarded->rules;
    Gaps wanted = {{0}};
    gaps_add(&wanted, rules, first);
    for (;;) {
        Layout layout = *first;
        for (int i = 0; i < rules->ship_count; i++)
            layout.ships[i] = symmetry_move(any_view(arena), rules, first->ships[i]);
        Gaps gaps = {{0}};
        gaps_add(&gaps, rules, &layout);
        sort_ships(layout.ships, rules->ship_count);
        if (bb_count(layout_cells(rules, &layout)) == rules->ship_cells &&
            !memcmp(&gaps, &wanted, sizeof gaps))
            return layout;
    }
}

static void fill_pool(Arena *arena) {
    for (int i = 0; i < POOL; i++) {
        Layout layouts[CHOICES] = {draw_from(arena, arena->guarded)};
        for (int choice = 1; choice < CHOICES; choice++)
            layouts[choice] = reshuffled(arena, layouts);
        arena->pool[i] = slowest_for(arena, arena->expert, layouts);
    }
}

static bool may_exploit(const Arena *arena) {
    return CHAMPION.learning->findings(arena->champion->state).risk >= LIKELY_RISK;
}

static Layout hide_guarded(Arena *arena) { return draw_from(arena, arena->guarded); }

static Layout hide_in_pool(Arena *arena) { return arena->pool[rng_below(&arena->rng, POOL)]; }

static Layout bait_from_pool(Arena *arena) {
    return may_exploit(arena) ? hide_in_pool(arena) : arena->easy;
}

static Layout trap(Arena *arena) {
    Layout layouts[CHOICES];
    for (int choice = 0; choice < CHOICES; choice++)
        layouts[choice] = hide_guarded(arena);
    return slowest_for(arena, arena->champion, layouts);
}

static Layout trap_or_hide(Arena *arena) {
    return may_exploit(arena) ? trap(arena) : draw_from(arena, arena->hard_layouts);
}

static Layout trap_or_bait(Arena *arena) { return may_exploit(arena) ? trap(arena) : arena->easy; }

static Layout give_and_take(Arena *arena) {
    return arena->duel % 3 == 0 ? arena->easy : trap_or_hide(arena);
}

/* The shooters write their shots at a layout to `cells`, and return how many; 0 when out of
 * memory. */

static int fire_learning(Arena *arena, const Layout *layout, uint8_t *cells) {
    int shots = play_game(arena->learner, layout, rng_next(&arena->rng), 0, cells);
    player_end_duel(arena->learner, layout);
    return shots;
}

static int fire_reply(Arena *arena, const Layout *layout, uint8_t *cells) {
    trainer_play(arena->reply, arena->guarded->rules, layout, &arena->rng);
    const Position *position = &arena->reply->position;
    for (int shot = 0; shot < position->shot_count; shot++)
        cells[shot] = (uint8_t)position->shots[shot].cell;
    return position->shot_count;
}

/* Studies what a copy of the placer deals, whenever that may be bold. */
static int fire_knowing(Arena *arena, const Layout *layout, uint8_t *cells) {
    if (!arena->adaptive->history.has_shots ||
        bankroll_risk(&arena->adaptive->bankroll) < LIKELY_RISK)
        return fire_reply(arena, layout, cells);
    static AdaptivePlacer copy;
    copy = *arena->adaptive;
    Layout dealt[STUDIED];
    for (int i = 0; i < STUDIED; i++)
        dealt[i] = adaptive_deal(&copy, rng_next(&arena->rng), 0);
    Player *student = create(&CHAMPION, arena->guarded->rules);
    if (!student)
        return 0;
    CHAMPION.learning->expect(
        student->state, &(Placer){arena->guarded->rules, .listed = dealt, .listed_count = STUDIED});
    int shots = play_game(student, layout, rng_next(&arena->rng), 0, cells);
    player_destroy(student);
    return shots;
}

typedef struct {
    const char *name;
    Layout (*hide)(Arena *arena);
    int (*fire)(Arena *arena, const Layout *layout, uint8_t *cells);
    bool hidden; /* `champion` is not shown its layouts */
} Rival;

static const Rival RIVALS[] = {
    {"fair: learns, hides by guarded", hide_guarded, fire_learning, false},
    {"fair: learns, hides in a pool", hide_in_pool, fire_learning, false},
    {"fair: best reply, hides in a pool", hide_in_pool, fire_reply, false},
    {"reads its mode: learns, pool and bait", bait_from_pool, fire_learning, false},
    {"reads its memory: traps and bait", trap_or_bait, fire_knowing, false},
    {"reads its memory: traps, a gift in three", give_and_take, fire_knowing, false},
    {"reads its memory: traps, wary's worst", trap_or_hide, fire_knowing, false},
    {"the same, with layouts hidden", trap_or_hide, fire_knowing, true},
    {0},
};

/* Returns whether `champion` won, or -1 when out of memory. */
static int play_duel(Arena *arena, const Rival *rival) {
    Layout theirs = rival->hide(arena);
    Layout own = adaptive_deal(arena->adaptive, rng_next(&arena->rng), 0);
    uint8_t cells[BOARD_BITS];
    int needed = rival->fire(arena, &own, cells), opens = arena->duel % 2;
    if (!needed)
        return -1;
    Referee referee;
    start_in_view(arena->champion, &theirs, rng_next(&arena->rng), 0, &referee);
    play_shots(arena->champion, &referee, needed - !opens, BOARD_BITS);
    bool won = referee_all_sunk(&referee);
    int fired = won ? arena->champion->position.shot_count - opens : needed;
    uint16_t incoming[BOARD_BITS];
    for (int shot = 0; shot < fired; shot++)
        incoming[shot] = cells[shot];
    player_end_duel(arena->champion, rival->hidden ? NULL : &theirs);
    adaptive_observe(arena->adaptive, incoming, fired);
    return won;
}

static bool play_rival(Arena *arena, const Rival *rival, int series) {
    Average wins = {0};
    while (wins.count < series) {
        if (!(arena->adaptive = adaptive_create(arena->guarded, (Firing){.shots = 1})))
            return false;
        player_start_series(arena->champion);
        player_start_series(arena->learner);
        arena->easy = hide_guarded(arena);
        int won = 0;
        for (arena->duel = 0; arena->duel < DUELS; arena->duel++) {
            int result = play_duel(arena, rival);
            if (result < 0)
                return false;
            won += result;
        }
        release(arena->adaptive);
        average_add(&wins, 100.0 * won / DUELS);
    }
    printf("%-42s champion wins %.1f%%, standard error %.1f\n", rival->name, average_mean(wins),
           average_error(wins));
    fflush(stdout);
    return true;
}

bool play_rivals(const Placer *guarded, Trainer *reply, const Placer *hard_layouts, int series) {
    const Rules *rules = guarded->rules;
    Arena arena = {guarded,
                   hard_layouts,
                   reply,
                   create(&CHAMPION, rules),
                   create(&EXPERT, rules),
                   create(&CHAMPION, rules),
                   .rng = rng_for(TUNING_SEED, STREAM_ADAPTIVE, 0)};
    if (!arena.champion || !arena.expert || !arena.learner)
        return false;
    CHAMPION.learning->expect(arena.learner->state, guarded);
    fill_pool(&arena);
    for (const Rival *rival = RIVALS; rival->name; rival++)
        if (!play_rival(&arena, rival, series))
            return false;
    return true;
}
