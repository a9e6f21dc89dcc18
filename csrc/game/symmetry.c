#include "game/symmetry.h"

enum { FLIP_COLUMNS = 1, FLIP_ROWS = 2, TRANSPOSE = 4 };

int symmetries_of(const Rules *rules, Symmetry *symmetries) {
    int width = rules->width, height = rules->height;
    int count = width == height ? MAX_SYMMETRIES : TRANSPOSE;
    for (int moves = 0; moves < count; moves++) {
        Symmetry *symmetry = &symmetries[moves];
        symmetry->transposes = moves & TRANSPOSE;
        for (Cell cell = 0; cell < rules->cell_count; cell++) {
            int column = moves & FLIP_COLUMNS ? width - 1 - cell % width : cell % width;
            int row = moves & FLIP_ROWS ? height - 1 - cell / width : cell / width;
            Cell image = symmetry->transposes ? column * width + row : row * width + column;
            symmetry->apply[cell] = (uint8_t)image;
            symmetry->undo[image] = (uint8_t)cell;
        }
    }
    return count;
}

Placement symmetry_move(const Symmetry *symmetry, const Rules *rules, Placement ship) {
    Cell bow = symmetry->apply[placement_bow(ship)];
    Cell stern = symmetry->apply[placement_stern(rules, ship)];
    bool down = (placement_direction(ship) == DOWN) != symmetry->transposes;
    Direction direction = down && bow != stern ? DOWN : ACROSS;
    return placement_at(placement_size(ship), direction, bow < stern ? bow : stern);
}

Layout symmetry_move_all(const Symmetry *symmetry, const Rules *rules, const Placement *ships) {
    Layout image = {{0}};
    for (int i = 0; i < rules->ship_count; i++)
        image.ships[i] = symmetry_move(symmetry, rules, ships[i]);
    return image;
}

Shot symmetry_apply(const Symmetry *symmetry, const Rules *rules, Shot shot) {
    shot.cell = symmetry->apply[shot.cell];
    if (shot.ship != NO_PLACEMENT)
        shot.ship = symmetry_move(symmetry, rules, shot.ship);
    return shot;
}
