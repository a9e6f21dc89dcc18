/* The little that the engine's tests share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "game/placer.h"

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

/* A random board of at most `max_cells`, with a random fleet that is easy enough to place. */
Rules *random_rules(Rng *rng, int max_cells, int max_ships, Placer *placer);

void test_bitboards(void);
void test_planes(void);
void test_random_stream(void);
void test_layout_counts(void);
void test_true_layout_stays_possible(void);
void test_samples_are_possible(void);
void test_counts_equal_listing(void);
void test_estimated_chances(void);
void test_vertex_cover(void);
void test_every_strategy_finishes(void);
void test_rows(void);
