/* Hides where this opponent has fired late or never, and fires where the most ships could lie.
 * Build it with: cc -O2 -o dodger dodger.c */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 26, MAX_SHIPS = 20, CANDIDATES = 200 };
enum { UNSHOT, HIT, CLOSED };

typedef struct {
    int column, row, across, down, length;
} Ship;

static int width, height, apart, ship_count, fleet[MAX_SHIPS];
static char enemy[SIDE][SIDE];
static double danger[SIDE][SIDE], weight; /* it lasts as long as the process: one series */

#define EACH_CELL(ship, c, r)                                                                      \
    for (int i = 0, c = ship.column, r = ship.row; i < ship.length;                                \
         i++, c += ship.across, r += ship.down)

static int on_board(Ship ship) {
    return ship.column + ship.across * (ship.length - 1) < width &&
           ship.row + ship.down * (ship.length - 1) < height;
}

/* Throws the fleet down at random. Returns its danger, or -1 if it is illegal. */
static double throw_fleet(Ship *ships) {
    char taken[SIDE + 2][SIDE + 2] = {{0}};
    double sum = 0;
    for (int n = 0; n < ship_count; n++) {
        int down = rand() % 2;
        Ship ship = ships[n] = (Ship){rand() % width, rand() % height, !down, down, fleet[n]};
        if (!on_board(ship))
            return -1;
        EACH_CELL(ship, c, r) {
            if (taken[r + 1][c + 1])
                return -1;
            sum += danger[r][c];
        }
        EACH_CELL(ship, c, r)
            for (int near = -apart; near <= apart; near++)
                memset(&taken[r + 1 + near][c + 1 - apart], 1, (size_t)(1 + 2 * apart));
    }
    return sum;
}

static void place(void) {
    Ship ships[MAX_SHIPS], best[MAX_SHIPS];
    double least = 1e300;
    for (int found = 0; found < CANDIDATES;) {
        double sum = throw_fleet(ships);
        found += sum >= 0;
        if (0 <= sum && sum < least)
            least = sum, memcpy(best, ships, sizeof best);
    }
    for (Ship *s = best; s < best + ship_count; s++)
        printf("%c%d-%c%d ", 'A' + s->column, s->row + 1,
               'A' + s->column + s->across * (s->length - 1), s->row + 1 + s->down * (s->length - 1));
    puts("");
}

/* Until its answer comes, the cell counts as a miss. That spreads a salvo out. */
static void shoot(char end) {
    double density[SIDE][SIDE] = {{0}}, most = -1;
    for (int n = 0; n < ship_count; n++)
        for (int way = 0; way < 2 * width * height; way++) {
            Ship ship = {way / 2 % width, way / 2 / width, way % 2, !(way % 2), fleet[n]};
            double worth = on_board(ship);
            EACH_CELL(ship, c, r)
                worth *= !worth || enemy[r][c] == CLOSED ? 0 : enemy[r][c] == HIT ? 50 : 1;
            if (worth)
                EACH_CELL(ship, c, r) density[r][c] += worth;
        }
    int column = 0, row = 0;
    for (int r = 0; r < height; r++)
        for (int c = 0; c < width; c++)
            if (enemy[r][c] == UNSHOT && density[r][c] > most)
                most = density[row = r][column = c];
    enemy[row][column] = CLOSED;
    printf("%c%d%c", 'A' + column, row + 1, end);
}

static void sink(char left, int top, char right, int bottom) {
    for (int r = top; r <= bottom; r++)
        memset(&enemy[r - 1][left - 'A'], CLOSED, (size_t)(right - left + 1));
    for (int n = 0; n < ship_count; n++)
        if (fleet[n] == right - left + bottom - top + 1) {
            fleet[n] = fleet[--ship_count];
            return;
        }
}

int main(void) {
    char line[512], lengths[100], word[16], letter, left, right;
    int number, top, bottom, fields;
    unsigned seed;
    while (fgets(line, sizeof line, stdin) && strncmp(line, "quit", 4) != 0) {
        if (strncmp(line, "battlesim", 9) == 0) {
            puts("ready place watch salvo");
        } else if (sscanf(line, "game %dx%d %99s %15s %*s %u", &width, &height, lengths, word,
                          &seed) == 5) {
            memset(enemy, UNSHOT, sizeof enemy);
            apart = strcmp(word, "apart") == 0, ship_count = 0, weight = 1;
            for (char *length = strtok(lengths, ","); length; length = strtok(NULL, ","))
                fleet[ship_count++] = atoi(length);
            srand(seed);
        } else if (strncmp(line, "place", 5) == 0) {
            place();
        } else if (strncmp(line, "shoot", 5) == 0) {
            int count = 1;
            for (sscanf(line, "shoot %d", &count); count > 0; count--)
                shoot(count > 1 ? ' ' : '\n');
        } else if (sscanf(line, "incoming %c%d", &letter, &number) == 2) {
            danger[number - 1][letter - 'A'] += weight *= 0.97;
        } else if ((fields = sscanf(line, "%c%d %15s %c%d-%c%d", &letter, &number, word, &left,
                                    &top, &right, &bottom)) >= 3) {
            enemy[number - 1][letter - 'A'] = strcmp(word, "miss") == 0 ? CLOSED : HIT;
            if (fields == 7)
                sink(left, top, right, bottom);
        }
        fflush(stdout);
    }
    return 0;
}
