/* every_allocation UNITS VALUE... < rows: the most that any allocation wins against a strategy.
 *
 * A row is a probability and then its unit counts. Every allocation is tried, as a head (the first
 * half of the battlefields) and a tail, whose margins against all rows are vectors of bytes. Rows
 * of nearly equal probability share a lane, which gives an estimate with a known greatest error.
 * An allocation is dropped once beating all the remaining rows would not make it the best, and
 * whatever could be the best within the error is worked out again in doubles.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 32, DEEPEST = 32, TILE = 24, MOST_VALUES = 12, MOST_ROWS = 20000, MOST_UNITS = 40 };
enum { MOST_VECTORS = MOST_ROWS / LANES + DEEPEST };
typedef signed char Bytes __attribute__((vector_size(LANES)));
typedef struct { double chance; int counts[MOST_VALUES]; } Row;
typedef struct { int counts[MOST_VALUES]; } Part;

static int units, battlefields, values[MOST_VALUES], vectors, groups, depths[MOST_VECTORS];
static Row rows[MOST_ROWS];
static Bytes leads[MOST_VALUES][MOST_UNITS + 1][MOST_VECTORS];
static double chances[MOST_VECTORS][LANES], error = 1e-4, best = -1;
static float lane_chances[MOST_VECTORS][LANES], chance_left[MOST_VECTORS];

static int likeliest_first(const void *a, const void *b) {
    double gap = ((const Row *)b)->chance - ((const Row *)a)->chance;
    return (gap > 0) - (gap < 0);
}

static void lay_out(int count) {
    for (int next = 0, depth = 2; next < count; depth = depth < DEEPEST ? 2 * depth : depth) {
        if (depth * LANES > count - next) depth = (count - next + LANES - 1) / LANES;
        for (int lane = 0; lane < LANES && next < count; lane++) {
            int run = count - next < depth ? count - next : depth;
            float middle = lane_chances[groups][lane] = rows[next + run / 2].chance;
            for (int v = vectors; v < vectors + run; v++, next++) {
                chances[v][lane] = rows[next].chance;
                error += fabs(rows[next].chance - middle);
                for (int f = 0; f < battlefields; f++)
                    for (int own = 0, other = rows[next].counts[f]; own <= units; own++)
                        leads[f][own][v][lane] = values[f] * ((own > other) - (own < other));
            }
        }
        for (int later = next; later < count; later++) chance_left[groups] += rows[later].chance;
        vectors += depths[groups++] = depth;
    }
}

/* Every way to put `left` units on the battlefields from `f` up to `end`. */
static Part *list(Part *out, Part part, int f, int end, int left) {
    if (f == end - 1) {
        part.counts[f] = left;
        *out = part;
        return out + 1;
    }
    for (part.counts[f] = 0; part.counts[f] <= left; part.counts[f]++)
        out = list(out, part, f + 1, end, left - part.counts[f]);
    return out;
}

static void margins(Bytes *restrict out, const Part *part, int from, int end) {
    memcpy(out, leads[from][part->counts[from]], vectors * sizeof(Bytes));
    for (int f = from + 1; f < end; f++)
        for (int v = 0; v < vectors; v++) out[v] += leads[f][part->counts[f]][v];
}

/* `behind` is the other part's margin, negated. A comparison gives -1 where it holds. */
static void try(const Bytes *ahead, const Bytes *behind) {
    float estimate = 0;
    for (int group = 0, v = 0; group < groups; group++) {
        Bytes wins = {0}, losses = {0};
        for (int end = v + depths[group]; v < end; v++) {
            wins -= ahead[v] > behind[v];
            losses -= ahead[v] < behind[v];
        }
        signed char net[LANES];
        wins -= losses;
        memcpy(net, &wins, LANES);
        for (int lane = 0; lane < LANES; lane++) estimate += net[lane] * lane_chances[group][lane];
        if (estimate + error + chance_left[group] < best) return;
    }
    double exact = 0;
    for (int v = 0; v < vectors; v++) {
        Bytes result = (ahead[v] < behind[v]) - (ahead[v] > behind[v]);
        for (int lane = 0; lane < LANES; lane++) exact += result[lane] * chances[v][lane];
    }
    if (exact > best) best = exact;
}

int main(int argc, char **argv) {
    int total = 0, count = 0;
    battlefields = argc - 2;
    if (battlefields < 2 || battlefields > MOST_VALUES) return 2;
    units = atoi(argv[1]);
    for (int f = 0; f < battlefields; f++) total += values[f] = atoi(argv[f + 2]);
    if (units > MOST_UNITS || total > 127) return 2;
    for (double chance; scanf("%lf", &chance) == 1; count++) {
        if (count == MOST_ROWS) return 2;
        rows[count].chance = chance;
        for (int f = 0; f < battlefields; f++)
            if (scanf("%d", &rows[count].counts[f]) != 1) return 2;
    }
    qsort(rows, count, sizeof(Row), likeliest_first);
    lay_out(count);

    static Part heads[1300000], tails[1300000];
    static Bytes tile[TILE * MOST_VECTORS], ahead[MOST_VECTORS];
    long tried = 0;
    for (int spent = 0, half = battlefields / 2; spent <= units; spent++) {
        long head_count = list(heads, (Part){0}, 0, half, spent) - heads;
        long tail_count = list(tails, (Part){0}, half, battlefields, units - spent) - tails;
        for (long first = 0; first < tail_count; first += TILE) {
            int size = tail_count - first < TILE ? tail_count - first : TILE;
            for (int t = 0; t < size; t++)
                margins(tile + t * vectors, tails + first + t, half, battlefields);
            for (int v = 0; v < size * vectors; v++) tile[v] = -tile[v];
            for (long h = 0; h < head_count; h++) {
                margins(ahead, heads + h, 0, half);
                for (int t = 0; t < size; t++, tried++) try(ahead, tile + t * vectors);
            }
        }
    }
    printf("%.12f %ld\n", (1 + best) / 2, tried);
    return 0;
}
