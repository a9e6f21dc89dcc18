#include "odds/counting/frontier_graph.h"

#include "base/memory.h"
#include "base/rng.h"

/* The nodes that have been found for a layer, in a hash table with linear probing. */
typedef struct {
    uint32_t capacity;
    Bitboard *free;  /* [node] */
    uint32_t *slots; /* twice the capacity; a node's index plus one, or 0 */
} NodeTable;

typedef struct {
    FrontierGraph *graph;
    const Position *position;
    int64_t edges_left;
    Bitboard hits;
    bool has_singles;          /* ships of one cell */
    uint8_t sweep[BOARD_BITS]; /* the cell of each layer */
    NodeTable tables[BOARD_BITS + 1];
    /* By size and fleet number: the lowest number that one more ship gives from that one or a
     * higher, and the end of the numbers from which it gives one below that. */
    uint16_t low_after[MAX_SIZES][MOST_FLEET_NUMBERS],
        high_before[MAX_SIZES][MOST_FLEET_NUMBERS + 1];
} GraphBuilder;

static bool number_fleets(FrontierGraph *graph, const Position *position) {
    graph->fleet_numbers = 1;
    for (int size = position->rules->size_count - 1; size >= 0; size--) {
        graph->digit[size] = graph->fleet_numbers;
        graph->ships[size] = position->known.left[size];
        graph->fleet_numbers *= graph->ships[size] + 1;
    }
    return graph->fleet_numbers <= MOST_FLEET_NUMBERS;
}

static void tabulate_bounds(GraphBuilder *builder, int size) {
    const FrontierGraph *graph = builder->graph;
    int digit = graph->digit[size];
    for (int fleet = graph->fleet_numbers - 1, low = graph->fleet_numbers; fleet >= 0; fleet--) {
        low = has_ship_left(graph, fleet, size) ? fleet + digit : low;
        builder->low_after[size][fleet] = (uint16_t)low;
    }
    for (int end = digit + 1, high = 0; end <= graph->fleet_numbers; end++) {
        high = has_ship_left(graph, end - 1 - digit, size) ? end - digit : high;
        builder->high_before[size][end] = (uint16_t)high;
    }
}

/* The slot of the node with these free cells, or the unused one where it belongs. */
static uint32_t *slot_for(const NodeTable *table, Bitboard free) {
    uint64_t hash = 0;
    for (int word = 0; word < BOARD_WORDS; word++)
        hash = rng_mix(hash ^ free[word]);
    for (;; hash++) {
        uint32_t *slot = &table->slots[hash & (2 * table->capacity - 1)];
        if (!*slot || !bb_any(table->free[*slot - 1] ^ free))
            return slot;
    }
}

static void table_free(NodeTable *table) {
    release(table->free);
    release(table->slots);
    *table = (NodeTable){0};
}

static bool double_capacity(NodeTable *table, FrontierLayer *layer) {
    NodeTable old = *table;
    FrontierNode *old_nodes = layer->nodes;
    size_t capacity = table->capacity = old.capacity ? 2 * old.capacity : 16;
    table->free = allocate(capacity * sizeof *table->free);
    table->slots = allocate_zeros(2 * capacity * sizeof *table->slots);
    layer->nodes = allocate((capacity + 1) * sizeof *layer->nodes);
    bool allocated = table->free && table->slots && layer->nodes;
    for (uint32_t node = 0; allocated && node < layer->node_count; node++) {
        layer->nodes[node] = old_nodes[node];
        *slot_for(table, old.free[node]) = node + 1;
        table->free[node] = old.free[node];
    }
    table_free(&old);
    release(old_nodes);
    return allocated;
}

/* Points `edge` at the node with these free cells, which lies in layer `from` or later and is
 * reached with fleet numbers from `low` on. False when out of memory. */
static bool lead_to(GraphBuilder *builder, Bitboard free, int from, uint16_t low,
                    FrontierEdge *edge) {
    FrontierGraph *graph = builder->graph;
    /* More nodes are shared without the lone cells that no ship can use. */
    if (!builder->has_singles)
        free &= neighbours(builder->position->rules, free) | builder->hits;
    while (from < graph->last && !bb_has(free, builder->sweep[from]))
        from++;
    FrontierLayer *layer = &graph->layers[from];
    NodeTable *table = &builder->tables[from];
    if (layer->node_count == table->capacity && !double_capacity(table, layer))
        return false;
    uint32_t *slot = slot_for(table, free);
    if (!*slot) {
        table->free[layer->node_count] = free;
        layer->nodes[layer->node_count] = (FrontierNode){.low = low};
        *slot = ++layer->node_count;
    }
    edge->layer = (uint16_t)from, edge->node = *slot - 1;
    if (low < layer->nodes[edge->node].low)
        layer->nodes[edge->node].low = low;
    return true;
}

/* Lists what a bow can hold: its candidates, and water unless it is a hit. */
static int list_choices_at(const GraphBuilder *builder, Cell bow, Placement *choices) {
    const Position *position = builder->position;
    int count = 0;
    for (int size = 0; size < position->rules->size_count; size++)
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
            if (bb_has(position->known.candidates[size].along[direction], bow))
                choices[count++] = placement_at(size, direction, bow);
    if (!bb_has(builder->hits, bow))
        choices[count++] = NO_PLACEMENT;
    return count;
}

/* Adds the edges of a layer's nodes. False if they are too many, or when out of memory. */
static bool expand_layer(GraphBuilder *builder, int index) {
    const Rules *rules = builder->position->rules;
    FrontierLayer *layer = &builder->graph->layers[index];
    Cell bow = builder->sweep[index];
    Placement choices[DIRECTIONS * MAX_SIZES + 1];
    int choice_count = list_choices_at(builder, bow, choices);
    if (!(layer->edges = allocate(layer->node_count * (size_t)choice_count * sizeof *layer->edges)))
        return false;
    uint32_t edges = 0;
    for (uint32_t node = 0; node < layer->node_count; node++) {
        Bitboard free = builder->tables[index].free[node];
        layer->nodes[node].first_edge = edges;
        for (const Placement *ship = choices; ship < choices + choice_count; ship++) {
            uint16_t low = layer->nodes[node].low;
            Bitboard taken = bb_of(bow);
            if (*ship != NO_PLACEMENT) {
                low = builder->low_after[placement_size(*ship)][low];
                if (low == builder->graph->fleet_numbers || bb_any(rules->cells[*ship] & ~free))
                    continue;
                taken = rules->halo[*ship];
            }
            layer->edges[edges].ship = *ship;
            if (--builder->edges_left < 0 ||
                !lead_to(builder, free & ~taken, index + 1, low, &layer->edges[edges++]))
                return false;
        }
    }
    layer->nodes[layer->node_count].first_edge = edges;
    return true;
}

/* Sets each node's `high` from those of the later layers, and with that its `offset`. */
static void bound_layer(const GraphBuilder *builder, FrontierLayer *layer) {
    for (FrontierNode *node = layer->nodes; node < layer->nodes + layer->node_count; node++) {
        node->high = node->low;
        for (uint32_t i = node->first_edge; i < node[1].first_edge; i++) {
            FrontierEdge edge = layer->edges[i];
            const FrontierNode *next = &builder->graph->layers[edge.layer].nodes[edge.node];
            uint16_t high = edge.ship == NO_PLACEMENT
                                ? next->high
                                : builder->high_before[placement_size(edge.ship)][next->high];
            if (next->high > next->low && high > node->high)
                node->high = high;
        }
        node->offset = (uint32_t)layer->counts;
        layer->counts += (size_t)(node->high - node->low);
    }
}

static bool build_layers(GraphBuilder *builder) {
    FrontierGraph *graph = builder->graph;
    FrontierEdge start;
    if (!lead_to(builder, position_live_cells(builder->position) | builder->hits, 0, 0, &start))
        return false;
    graph->first = start.layer;
    for (int index = graph->first; index < graph->last; index++) {
        if (graph->layers[index].node_count && !expand_layer(builder, index))
            return false;
        table_free(&builder->tables[index]);
    }
    FrontierLayer *end = &graph->layers[graph->last];
    if (end->node_count) {
        end->nodes->low = (uint16_t)(graph->fleet_numbers - 1);
        end->nodes->high = (uint16_t)graph->fleet_numbers;
        end->counts = 1;
    }
    for (int index = graph->last - 1; index >= graph->first; index--)
        if (graph->layers[index].node_count)
            bound_layer(builder, &graph->layers[index]);
    return true;
}

bool frontier_graph_build(FrontierGraph *graph, const Position *position, int64_t most_edges) {
    const Rules *rules = position->rules;
    *graph = (FrontierGraph){.last = rules->cell_count};
    GraphBuilder *builder = number_fleets(graph, position) ? allocate_zeros(sizeof *builder) : NULL;
    if (!builder)
        return false;
    builder->graph = graph, builder->position = position, builder->edges_left = most_edges;
    builder->hits = position_open_hits(position);
    int shortest = rules->size_count - 1;
    builder->has_singles = rules->length[shortest] == 1 && graph->ships[shortest];
    for (int index = 0; index < rules->cell_count; index++)
        builder->sweep[index] = (uint8_t)swept_cell(rules, index);
    for (int size = 0; size < rules->size_count; size++)
        tabulate_bounds(builder, size);

    bool built = build_layers(builder);
    for (int index = 0; index <= graph->last; index++)
        table_free(&builder->tables[index]);
    release(builder);
    return built;
}

void frontier_graph_free(FrontierGraph *graph) {
    for (int index = 0; index <= graph->last; index++) {
        release(graph->layers[index].nodes);
        release(graph->layers[index].edges);
    }
}
