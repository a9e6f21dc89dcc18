#include "odds/counting/frontier_count.h"

#include "base/memory.h"
#include "odds/counting/frontier_graph.h"

/* What one unit of the budget pays for: an edge of the graph, and so many of its nodes' counts. */
enum { COUNTS_PER_UNIT = 24 };

/* Up to this total, the rounding errors of a double stay below 2^63: a sum is rounded a few
 * times in each of at most 256 layers, and not by 2^-40 in all. */
#define LARGEST_TOTAL 0x1p100

typedef union {
    double rounded;
    uint64_t wrapped;
} Count;

typedef struct {
    FrontierGraph graph;
    Count *to_finish[BOARD_BITS + 1], *to_reach[BOARD_BITS + 1]; /* by layer */
    /* By size and fleet number: 1 if a ship of the size is left, or else 0. Water is one more size.
     */
    double allowed[MAX_SIZES + 1][MOST_FLEET_NUMBERS];
    /* By the choice at one layer's cell, and fleet number: the layouts that make it. */
    double choosing[DIRECTIONS * MAX_SIZES + 1][MOST_FLEET_NUMBERS];
} Sweep;

/* The run of fleet numbers for which an edge can be taken. */
typedef struct {
    int length, fleet; /* `fleet` is the first */
    size_t from, to;   /* where it starts among the counts of each end's layer */
    const double *allowed;
} Span;

ALWAYS_INLINE Span span_of(const Sweep *sweep, const FrontierNode *node, FrontierEdge edge) {
    const FrontierNode *next = &sweep->graph.layers[edge.layer].nodes[edge.node];
    bool water = edge.ship == NO_PLACEMENT;
    int size = water ? MAX_SIZES : placement_size(edge.ship);
    int digit = water ? 0 : sweep->graph.digit[size];
    int low = node->low > next->low - digit ? node->low : next->low - digit;
    int high = node->high < next->high - digit ? node->high : next->high - digit;
    if (high <= low)
        return (Span){0};
    return (Span){.length = high - low,
                  .fleet = low,
                  .from = node->offset + (size_t)(low - node->low),
                  .to = next->offset + (size_t)(low + digit - next->low),
                  .allowed = sweep->allowed[size] + low};
}

static void finish_layer(Sweep *sweep, int index, bool wrapping) {
    const FrontierLayer *layer = &sweep->graph.layers[index];
    for (uint32_t node = 0; node < layer->node_count; node++) {
        const FrontierNode *from = &layer->nodes[node];
        memset(sweep->to_finish[index] + from->offset, 0,
               (size_t)(from->high - from->low) * sizeof(Count));
        for (uint32_t edge = from->first_edge; edge < from[1].first_edge; edge++) {
            Span span = span_of(sweep, from, layer->edges[edge]);
            Count *restrict here = sweep->to_finish[index] + span.from;
            const Count *restrict next = sweep->to_finish[layer->edges[edge].layer] + span.to;
            if (wrapping)
                for (int i = 0; i < span.length; i++)
                    here[i].wrapped += span.allowed[i] > 0 ? next[i].wrapped : 0;
            else
                for (int i = 0; i < span.length; i++)
                    here[i].rounded += span.allowed[i] * next[i].rounded;
        }
    }
}

/* The backward pass. Returns the number of layouts. */
static Count count_backward(Sweep *sweep, bool wrapping) {
    const FrontierGraph *graph = &sweep->graph;
    *sweep->to_finish[graph->last] = wrapping ? (Count){.wrapped = 1} : (Count){.rounded = 1};
    for (int index = graph->last - 1; index >= graph->first; index--)
        finish_layer(sweep, index, wrapping);
    return *sweep->to_finish[graph->first];
}

/* False when out of memory. */
static bool prepare_to_reach(Sweep *sweep, int index) {
    if (!sweep->to_reach[index])
        sweep->to_reach[index] = allocate_zeros(sweep->graph.layers[index].counts * sizeof(Count));
    return sweep->to_reach[index];
}

ALWAYS_INLINE void follow_edge(Span span, const Count *restrict reaching, Count *restrict next,
                               const Count *restrict finishing, double *restrict choosing) {
    for (int i = 0; i < span.length; i++) {
        double ways = span.allowed[i] * reaching[i].rounded;
        next[i].rounded += ways;
        choosing[i] += ways * finishing[i].rounded;
    }
}

/* Takes the forward pass through a layer. False when out of memory. */
static bool leave_layer(Sweep *sweep, int index, double *holding) {
    enum { WATER_CHOICE = DIRECTIONS * MAX_SIZES };
    const FrontierLayer *layer = &sweep->graph.layers[index];
    Placement ships[WATER_CHOICE + 1];
    for (int choice = 0; choice <= WATER_CHOICE; choice++)
        ships[choice] = NO_PLACEMENT;
    for (uint32_t node = 0; node < layer->node_count; node++) {
        const FrontierNode *from = &layer->nodes[node];
        for (uint32_t i = from->first_edge; i < from[1].first_edge; i++) {
            FrontierEdge edge = layer->edges[i];
            if (!prepare_to_reach(sweep, edge.layer))
                return false;
            int choice = edge.ship == NO_PLACEMENT ? WATER_CHOICE : edge.ship / BOARD_BITS;
            ships[choice] = edge.ship;
            Span span = span_of(sweep, from, edge);
            follow_edge(
                span, sweep->to_reach[index] + span.from, sweep->to_reach[edge.layer] + span.to,
                sweep->to_finish[edge.layer] + span.to, sweep->choosing[choice] + span.fleet);
        }
    }
    for (int choice = 0; choice < WATER_CHOICE; choice++)
        for (int fleet = 0; ships[choice] != NO_PLACEMENT && fleet < sweep->graph.fleet_numbers;
             fleet++) {
            holding[ships[choice]] += sweep->choosing[choice][fleet];
            sweep->choosing[choice][fleet] = 0;
        }
    return true;
}

static void release_layer(Sweep *sweep, int index) {
    release(sweep->to_finish[index]);
    release(sweep->to_reach[index]);
    sweep->to_finish[index] = sweep->to_reach[index] = NULL;
}

/* The forward pass, which releases each layer's counts behind it. False when out of memory. */
static bool count_forward(Sweep *sweep, double *holding) {
    const FrontierGraph *graph = &sweep->graph;
    if (!prepare_to_reach(sweep, graph->first))
        return false;
    sweep->to_reach[graph->first]->rounded = 1;
    for (int index = graph->first; index < graph->last; index++) {
        if (!leave_layer(sweep, index, holding))
            return false;
        release_layer(sweep, index);
    }
    return true;
}

/* False if the counts are more than the budget pays for, or when out of memory. */
static bool prepare_sweep(Sweep *sweep, const Rules *rules, int64_t budget) {
    const FrontierGraph *graph = &sweep->graph;
    int64_t counts = 0;
    for (int index = graph->first; index <= graph->last; index++)
        counts += (int64_t)graph->layers[index].counts;
    if (counts > COUNTS_PER_UNIT * budget)
        return false;
    for (int index = graph->first; index <= graph->last; index++)
        if (!(sweep->to_finish[index] = allocate(graph->layers[index].counts * sizeof(Count))))
            return false;
    for (int fleet = 0; fleet < graph->fleet_numbers; fleet++) {
        for (int size = 0; size < rules->size_count; size++)
            sweep->allowed[size][fleet] = has_ship_left(graph, fleet, size);
        sweep->allowed[MAX_SIZES][fleet] = 1;
    }
    return true;
}

static bool count_paths(Sweep *sweep, FrontierCounts *counts) {
    const FrontierLayer *first = &sweep->graph.layers[sweep->graph.first];
    memset(counts, 0, sizeof *counts);
    if (!first->counts || first->nodes->low > 0)
        return true;
    counts->total = count_backward(sweep, false).rounded;
    if (counts->total >= LARGEST_TOTAL)
        return false;
    if (counts->total < 0x1p53) {
        counts->layouts = (uint64_t)counts->total;
    } else {
        counts->layouts = count_backward(sweep, true).wrapped;
        counts->layouts_high =
            (uint64_t)((counts->total - (double)counts->layouts) * 0x1p-64 + 0.5);
        count_backward(sweep, false);
    }
    return count_forward(sweep, counts->holding);
}

bool frontier_count(FrontierCounts *counts, const Position *position, int64_t budget) {
    Sweep *sweep = allocate_zeros(sizeof *sweep);
    if (!sweep)
        return false;
    bool counted = frontier_graph_build(&sweep->graph, position, budget) &&
                   prepare_sweep(sweep, position->rules, budget) && count_paths(sweep, counts);
    for (int index = 0; index <= sweep->graph.last; index++)
        release_layer(sweep, index);
    frontier_graph_free(&sweep->graph);
    release(sweep);
    return counted;
}
