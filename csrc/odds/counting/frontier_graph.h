/* The possible layouts as paths through a graph, which is built by frontier-based search.
 *
 * A sweep passes over the board cell by cell, along its short side. A node is the set of cells that
 * are still free for a ship. Its first free cell is water or the bow of a candidate, and each
 * choice is an edge. All the ways to fill the cells behind that leave the same cells free share one
 * node, so ten ships apart need some 100,000 nodes for their 10^15 layouts.
 *
 * A node does not say which ships are placed. A path is a layout if it places each ship once, and
 * frontier_count.h sees to that. */
#pragma once

#include <stddef.h>

#include "game/position.h"

/* A fleet number says how many ships of each size are placed, with one digit for each size. The
 * longest size has the highest digit. */
enum { MOST_FLEET_NUMBERS = 4096 };

typedef struct {
    uint32_t node;  /* that it leads to, within its layer */
    uint16_t layer; /* a later one */
    Placement ship; /* NO_PLACEMENT for water */
} FrontierEdge;

typedef struct {
    uint32_t first_edge; /* its edges end where the next node's begin */
    uint32_t offset;     /* of its counts among the layer's */
    /* No layout passes through the node with a fleet number outside these, of which `high` is
     * excluded. */
    uint16_t low, high;
} FrontierNode;

/* The nodes whose first free cell is the same. */
typedef struct {
    uint32_t node_count;
    FrontierNode *nodes; /* and one more, to end the last one's edges */
    FrontierEdge *edges;
    size_t counts; /* the fleet numbers of all its nodes together */
} FrontierLayer;

typedef struct {
    int fleet_numbers;    /* the last of them is the whole fleet */
    int digit[MAX_SIZES]; /* what one more ship of a size adds to a fleet number */
    int ships[MAX_SIZES]; /* to be placed */
    int first, last;      /* layers with one node each: every cell is free, and none is */
    FrontierLayer layers[BOARD_BITS + 1];
} FrontierGraph;

/* False if the graph would have more than `most_edges`, or when out of memory. Either way,
 * frontier_graph_free releases it. */
bool frontier_graph_build(FrontierGraph *graph, const Position *position, int64_t most_edges);
void frontier_graph_free(FrontierGraph *graph);

ALWAYS_INLINE bool has_ship_left(const FrontierGraph *graph, int fleet, int size) {
    return fleet / graph->digit[size] % (graph->ships[size] + 1) < graph->ships[size];
}
