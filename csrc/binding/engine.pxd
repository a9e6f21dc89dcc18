# The parts of the C engine that the binding uses. The headers document them.
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "base/cpu.h" nogil:
    bint cpu_has_avx2()
    bint cpu_has_avx512()

cdef extern from "base/bitboard.h" nogil:
    enum: BOARD_BITS
    ctypedef struct Bitboard:
        pass
    bint bb_has(Bitboard cells, int cell)

cdef extern from "base/memory.h" nogil:
    void *allocate_zeros(size_t size)
    void release(void *memory)

cdef extern from "base/planes.h" nogil:
    uint64_t planes_count(const Bitboard *planes, int depth, int cell)

cdef extern from "base/rng.h" nogil:
    enum: STREAM_VERSION
    ctypedef struct Rng:
        pass
    ctypedef enum Purpose:
        STREAM_STRATEGY
    Rng rng_for(uint64_t seed, Purpose purpose, uint64_t game)

cdef extern from "game/rules.h" nogil:
    enum: MAX_SIDE, MAX_SHIPS, MAX_SIZES, NO_PLACEMENT
    ctypedef uint16_t Placement
    ctypedef enum SunkRule:
        SUNK_REVEAL, SUNK_LENGTH, SUNK_SILENT, SUNK_NAMED, SUNK_UNNAMED
    ctypedef struct Rules:
        int cell_count, ship_count, size_count, shot_limit
        bint equal_turns
        SunkRule sunk
        int length[MAX_SIZES]
    Rules *rules_create(int width, int height, const int *fleet, int ship_count, bint apart,
                        SunkRule sunk)
    void rules_destroy(Rules *rules)
    int rules_size_of(const Rules *rules, int length)
    Placement placement_between(const Rules *rules, int one_end, int other_end)
    int placement_size(Placement ship)
    int placement_bow(Placement ship)
    int placement_stern(const Rules *rules, Placement ship)

cdef extern from "game/shot.h" nogil:
    enum: MISS, HIT, SUNK
    ctypedef struct Shot:
        uint16_t cell
        uint8_t answer, size
        Placement ship
    bint shot_has_size(const Rules *rules, Shot shot)
    int shot_length(const Rules *rules, Shot shot)

cdef extern from "placers/placer.h" nogil:
    ctypedef struct Layout:
        Placement ships[MAX_SHIPS]
    void sort_ships(Placement *ships, int count)
    ctypedef struct Rejection:
        pass
    ctypedef bint Attempt(const Rejection *rejection, Rng *rng, Layout *layout)
    bint attempt_plain(const Rejection *rejection, Rng *rng, Layout *layout)
    void rejection_init(Rejection *rejection, const Rules *rules)
    int64_t count_accepted(const Rejection *rejection, Attempt *attempt, int64_t attempts,
                           int64_t enough)
    ctypedef struct Uniform:
        int method
    Uniform *uniform_create(const Rules *rules)
    void uniform_destroy(Uniform *uniform)
    ctypedef struct Heuristic:
        const char *name
        const char *summary
    const Heuristic HEURISTICS[]
    bint heuristics_fit(const Rules *rules)
    ctypedef struct Weighting:
        const char *name
        const char *summary
    const Weighting WEIGHTINGS[]
    ctypedef struct Weights:
        pass
    Weights *weights_fit(const Weighting *weighting, const Rules *rules, const Uniform *uniform)
    ctypedef struct Placer:
        const Rules *rules
        const Uniform *uniform
        const Weights *weights
        const Heuristic *heuristic
        const Layout *listed
        uint64_t listed_count
    Layout placer_deal(const Placer *placer, uint64_t seed, uint64_t game)

cdef extern from "learning/adaptive_placer.h" nogil:
    ctypedef struct AdaptivePlacer:
        pass
    AdaptivePlacer *adaptive_create(const Placer *fallback, Firing firing)
    Layout adaptive_deal(AdaptivePlacer *adaptive, uint64_t seed, uint64_t game)
    void adaptive_observe(AdaptivePlacer *adaptive, const uint16_t *cells, int count)

cdef extern from "learning/opponent_model.h" nogil:
    ctypedef struct Prior:
        float of[1]
    ctypedef struct Findings:
        int duels
    bint prior_of_placer(Prior *prior, const Placer *placer)

cdef extern from "learning/habit.h" nogil:
    ctypedef struct Habit:
        const char *name
        const char *noticed
    Habit plainest_habit(const Findings *findings)

cdef extern from "game/duel.h" nogil:
    enum: SEATS
    ctypedef struct Firing:
        int shots
        bint again
    ctypedef struct Referee:
        pass
    void referee_start(Referee *referee, const Rules *rules, const Layout *layout)
    bint referee_allows(const Referee *referee, int cell)
    ctypedef struct Duel:
        Referee targets[SEATS]
        int seat, turn, due
    void duel_start(Duel *duel, int seats, Firing firing)
    Shot duel_fire(Duel *duel, int cell)
    bint duel_won(const Duel *duel)
    bint duel_drawn(const Duel *duel)

cdef extern from "game/moves.h" nogil:
    ctypedef struct Moves:
        Layout layout
        uint8_t cells[BOARD_BITS]
    ctypedef struct Told:
        pass
    bint moves_retell(const Rules *rules, const Layout *layout, const uint8_t *cells, int count,
                      Told *told)

cdef extern from "game/position.h" nogil:
    ctypedef struct Position:
        Bitboard unshot
        uint8_t afloat[MAX_SIZES]
        int shot_count
    void position_start(Position *position, const Rules *rules)
    void position_record(Position *position, Shot shot)
    Bitboard position_open_hits(const Position *position)
    Bitboard position_sunk_cells(const Position *position)

cdef extern from "play/limit_chance.h" nogil:
    ctypedef struct LimitChance:
        int cleared, games
        bint exact
    bint limit_chance(const Position *position, int salvo, int most_games, uint64_t seed,
                      LimitChance *chance)

cdef extern from "odds/approximating/density.h" nogil:
    void cell_densities(const Position *position, double *densities)

cdef extern from "odds/search.h" nogil:
    ctypedef enum Possibility:
        IMPOSSIBLE, POSSIBLE, UNDECIDED
    Possibility search_any_layout(const Position *position, int64_t budget, Placement *layout)

cdef extern from "odds/silent_sinkings.h" nogil:
    const Position *presume_sinkings(const Position *position, Position *guess)

cdef extern from "odds/sampling/sampler.h" nogil:
    enum: POOL_PLANES, MAX_POOL, MOVE_SAMPLES
    ctypedef struct Pool:
        int size
    ctypedef struct Sampler:
        Pool pool
        bint complete, correlated
    void pool_count(const Pool *pool, Bitboard *planes)
    Sampler *sampler_create(const Rules *rules, int samples)
    void sampler_destroy(Sampler *sampler)
    void sampler_reset(Sampler *sampler)
    void sampler_update(Sampler *sampler, const Position *position, Rng *rng)

cdef extern from "odds/odds.h" nogil:
    const int64_t MAX_COUNTING_BUDGET
    int move_counting_budget(const Rules *rules)
    ctypedef struct Odds:
        uint64_t layouts, layouts_high
        double chances[BOARD_BITS]
        bint exact, correlated
    Odds *odds_create(const Rules *rules, int samples)
    void odds_destroy(Odds *odds)
    void odds_find(Odds *odds, const Position *position, const Prior *prior, int64_t budget,
                   Rng *rng)

cdef extern from "strategies/strategy.h" nogil:
    enum: MAX_OPTIONS
    ctypedef struct Option:
        const char *name
        const char *summary
        bint whole
        double lowest, highest, standard
    ctypedef struct Learning:
        void (*expect)(void *state, const Placer *placer) noexcept nogil
        Findings (*findings)(const void *state) noexcept
    ctypedef struct Strategy:
        const Learning *learning
        const char *name
        const char *summary
        int version, large_fleet_version
        Option options[MAX_OPTIONS]
        uint32_t memo_size
    const Strategy *STRATEGIES[]
    enum: SMALL_FLEET

cdef extern from "play/games.h" nogil:
    const Option MISTAKES
    ctypedef struct Player:
        const Strategy *strategy
        void *state
        Position position
    Player *player_create(const Rules *rules, const Strategy *strategy, const double *options,
                          double mistakes, uint32_t memo_size)
    void player_destroy(Player *player)
    void player_start(Player *player, uint64_t seed, uint64_t game)
    void player_start_series(Player *player)
    void player_end_duel(Player *player, const Layout *shown)
    const float *player_belief(Player *player)
    int player_choose(Player *player)
    ctypedef struct Salvo:
        int count
        bint disarms
        int cells[BOARD_BITS]
    void player_choose_salvo(Player *player, Salvo *salvo)
    bint player_has_shot(const Player *player, int cell)
    void player_record(Player *player, Shot shot)
    bint play_games(Player *player, const Placer *placer, uint64_t seed, uint64_t first, int count,
                    uint16_t *shots, Moves *moves)

cdef extern from "play/series.h" nogil:
    enum: OPENING_SHOTS
    ctypedef struct SideRecord:
        uint16_t shots
    ctypedef struct Side:
        Player *player
        const Placer *placer
        AdaptivePlacer *adaptive
    ctypedef struct Series:
        uint64_t seeds[2]
        uint64_t first_game
        int opener
    ctypedef struct Pairing:
        Side sides[2]
        Firing firing
        bint shown
        int duels
    bint play_series(const Pairing *pairing, const Series *series, int count, SideRecord *records,
                     Moves *moves)

cdef extern from "play/episodes.h" nogil:
    enum: OBSERVATION_PLANES
    ctypedef enum Stage:
        pass
    ctypedef struct Episode:
        const Placer *placer
        uint8_t *observation
        uint8_t *unshot
        uint64_t seed, next_game
        int steps
        uint8_t cells[BOARD_BITS]
    void episode_begin(Episode *episode)
    Stage episode_step(Episode *episode, int cell)

cdef extern from "play/rows.h" nogil:
    enum: LABEL_ALIGNMENT, MAX_DECIMALS, MAX_NUMBER_FIELD
    const int64_t BLANK_FIELD
    ctypedef struct Column:
        const int64_t *values
        ptrdiff_t group_stride, row_stride
        int decimals
        const char *labels
        const int64_t *lengths
        size_t width
    size_t format_rows(Column *columns, int column_count, ptrdiff_t groups, ptrdiff_t rows,
                       char *text)

cdef extern from "luck/luck.h" nogil:
    enum: LUCK_VERSION
    int most_good_luck(int water)
    ctypedef struct Luck:
        double shots, surplus, variance
    ctypedef struct Assessor:
        pass
    Assessor *assessor_create(const Rules *rules, double weight)
    void assessor_destroy(Assessor *assessor)
    Luck assess_game(Assessor *assessor, uint64_t seed, uint64_t game, const Layout *layout,
                     const uint8_t *cells, int count)
    int play_perversely(Assessor *assessor, uint64_t seed, uint64_t game, const Layout *layout,
                        double enough, uint8_t *cells)

cdef extern from "luck/peeking.h" nogil:
    enum: PEEKING_BETS
    void bet_on_hits(const Rules *rules, const Layout *layout, const uint8_t *cells, int count,
                     double *wealth)
