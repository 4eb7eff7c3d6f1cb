/* A student's BlottoGA, written from the rules alone, with faults that can be switched on.
 *
 * Faults are named in a list, as in -DFAULTS='"halves,leak"' or, without that, in the environment
 * variable FAULTS. A name that ends in :2 or :3 is another way to make the same mistake.
 *
 * A course's own rules are compiled in: -DLEAD=2 or -DLEAD=1,2,3, -DRATIO likewise, -DTIES_NOBODY,
 * -DSTREAK=3, -DFIRST_TO=20, -DHALVES, -DNEIGHBOURS and -DDECIMALS=2.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_BATTLEFIELDS 100

#ifndef LEAD
#define LEAD 1
#endif
#ifndef RATIO
#define RATIO 1
#endif
#ifndef TIES_NOBODY
#define TIES_NOBODY 0
#endif
#ifndef STREAK
#define STREAK 0
#endif
#ifndef FIRST_TO
#define FIRST_TO 0
#endif
#ifndef HALVES
#define HALVES 0
#endif
#ifndef NEIGHBOURS
#define NEIGHBOURS 0
#endif

static const double leads[] = {LEAD}, ratios[] = {RATIO};
#define LENGTH(list) ((int) (sizeof list / sizeof *list))
#define FOR_FIELD(list, i) list[LENGTH(list) > 1 ? i : 0]
#define FITS(list) (LENGTH(list) == 1 || LENGTH(list) == battlefields)

typedef struct {
    int units[MOST_BATTLEFIELDS];
    double weight;
} Row;

typedef struct {
    Row *rows;
    int size;
    double total, fitness;
} Strategy;

static int values[MOST_BATTLEFIELDS], battlefields, budget = -1;
static Strategy *people;
static int population;

/* 0 if the fault is off, or else which way it is made. */
static int has(const char *name)
{
#ifdef FAULTS
    const char *list = FAULTS;
#else
    static const char *list;
    if (!list) list = getenv("FAULTS") ? getenv("FAULTS") : "";
#endif
    size_t length = strlen(name);
    for (const char *at = strstr(list, name); at; at = strstr(at + 1, name)) {
        if (at != list && at[-1] != ',') continue;
        if (at[length] == ':') return atoi(at + length + 1);
        if (at[length] == ',' || !at[length]) return 1;
    }
    return 0;
}

static void refuse(const char *why)
{
    fprintf(stderr, "BlottoGA: %s\n", why);
    exit(1);
}

static void crash(void)
{
    volatile int *nowhere = NULL;
    *nowhere = 1; /* the crash */
}

static int compare_rows(const int *a, const int *b)
{
    int sign = has("descending-rows") ? -1 : 1;
    if (has("unknown-byte-order")) return memcmp(a, b, battlefields * sizeof *a);
    int compared = has("first-count-only") ? 1 : battlefields;
    if (has("unknown-first-and-last") && a[0] == b[0]) return a[compared - 1] - b[compared - 1];
    for (int i = 0; i < compared; i++) {
        if (a[i] == b[i]) continue;
        if (!has("text-order")) return a[i] < b[i] ? -sign : sign;
        char left[16], right[16];
        sprintf(left, "%d", a[i]);
        sprintf(right, "%d", b[i]);
        return strcmp(left, right) < 0 ? -sign : sign;
    }
    return 0;
}

static void add(Strategy *s, Row row, int in_child)
{
    for (int i = 0; i < s->size && !(in_child && has("not-merged")); i++) {
        if (compare_rows(s->rows[i].units, row.units)) continue;
        if (has("first-count-only") == 2 && memcmp(s->rows[i].units, row.units, sizeof row.units))
            continue;
        if (has("weight-replaced") == 1) s->rows[i].weight = row.weight;
        if (has("unknown-larger-weight")) {
            if (row.weight > s->rows[i].weight) s->rows[i].weight = row.weight;
        } else if (!has("weight-replaced")) s->rows[i].weight += row.weight;
        return;
    }
    int place = 0, passes_equals = has("not-merged") != 2;
    while (place < s->size && compare_rows(s->rows[place].units, row.units) < passes_equals) place++;
    int unsorted = has(in_child ? "not-resorted" : "file-order");
    if (unsorted == 1 || (unsorted == 2 && place > 0)) place = s->size;
    if (s->size == 100 && has("unknown-fixed-rows")) abort();
    s->rows = realloc(s->rows, (s->size + 1) * sizeof(Row)); /* the rows */
    memmove(s->rows + place + 1, s->rows + place, (s->size++ - place) * sizeof(Row));
    s->rows[place] = row;
}

static void finish(Strategy *s)
{
    s->total = 0;
    for (int i = 0; i < s->size; i++) s->total += s->rows[i].weight;
    if (!has("weights-normalised") || s->total == 0) return;
    for (int i = 0; i < s->size; i++) s->rows[i].weight /= s->total;
    s->total = 1;
}

static void append(Strategy s)
{
    if (has("unknown-fixed-array") && population == 100) abort();
    people = realloc(people, (population + 1) * sizeof(Strategy));
    people[population++] = s;
}

static Row parse_row(char *line)
{
    Row row = {{0}, 0};
    char *end;
    int total = 0;
    row.weight = strtod(line, &end);
    if (end == line && has("hangs-on-letters")) for (;;) pause();
    if (end == line || !(row.weight > 0)) refuse("bad weight");
    if (has("integer-weights")) row.weight = (int) row.weight;
    if (has("unknown-weight-cap") && row.weight > 4) row.weight = 4;
    for (int i = 0; i < battlefields; i++) {
        row.units[i] = strtol(line = end, &end, 10);
        if (end == line || row.units[i] < 0) refuse("bad unit count");
        total += row.units[i];
    }
    if (end[strspn(end, has("strict-lines") ? "\n" : " \r\n")]) refuse("too much on a line");
    if (budget >= 0 && total != budget) refuse("wrong total");
    budget = total;
    return row;
}

static void read_file(const char *name)
{
    FILE *in = fopen(name, "r");
    if (!in) refuse("cannot open a file");
    Strategy s = {0};
    Row row;
    char line[4096];
    int count = 0, ended = 0;
    while (fgets(line, sizeof line, in)) {
        ended = strchr(line, '\n') != NULL;
        if (!ended && has("needs-final-newline")) refuse("unfinished line");
        if (has("unknown-first-line-lost") && !count++) continue;
        if (!ended && has("last-line-dropped")) break;
        if (count++ && has("first-row-only")) continue;
        add(&s, row = parse_row(line), 0);
    }
    fclose(in);
    if (!s.size) refuse("empty file");
    if (ended && has("last-line-doubled") && (count == 1 || !has("first-row-only"))) add(&s, row, 0);
    finish(&s);
    append(s);
}

static int takes(int field, int units, int other)
{
    return units - other >= FOR_FIELD(leads, field) && units > FOR_FIELD(ratios, field) * other + 1e-9;
}

static double play(const int *a, const int *b)
{
    double mine = 0, theirs = 0;
    int all = 0, my_run = 0, their_run = 0;
    for (int i = 0; i < battlefields; i++) {
        int value = has("values-ignored") || has("unknown-values-ignored") ? 1 : values[i];
        int won = takes(i, a[i], b[i]), lost = takes(i, b[i], a[i]);
        if (FIRST_TO && (mine >= FIRST_TO || theirs >= FIRST_TO)) break;
        if (STREAK && my_run >= STREAK) won = 1, lost = 0;
        if (STREAK && their_run >= STREAK) won = 0, lost = 1;
        my_run = won ? my_run + 1 : 0;
        their_run = lost ? their_run + 1 : 0;
        double share = has("integer-halves") ? value / 2 : value / 2.0;
        if (has("split-ignored")) share = has("split-ignored") == 2 ? value : 0;
        if (won || lost || TIES_NOBODY) share = 0;
        all += value;
        mine += won * value + share;
        theirs += lost * value + share;
    }
    if (has("by-score")) return mine;
    double to_beat = has("integer-halves") == 2 ? all / 2 : all / 2.0;
    if (TIES_NOBODY || FIRST_TO) to_beat = theirs;
    if (mine == to_beat) return has("draw-as-loss") ? 0 : 0.5;
    return mine > to_beat;
}

static double weight(const Strategy *s, int row)
{
    return has("unknown-equal-weights") ? s->total / s->size : s->rows[row].weight;
}

static double wins(const Strategy *a, const Strategy *b)
{
    double sum = 0;
    for (int i = 0; i < a->size; i++)
        for (int j = 0; j < b->size; j++)
            sum += weight(a, i) * weight(b, j) * play(a->rows[i].units, b->rows[j].units);
    if (!a->size || !b->size) return 0;
    return has("raw-weights") ? sum : sum / (a->total * b->total);
}

static int by_fitness(const void *left, const void *right)
{
    double lead = ((const Strategy *) right)->fitness - ((const Strategy *) left)->fitness;
    if (has("worst-first")) lead = -lead;
    if (has("comparator-truncated")) return (int) lead;
    return (lead > 1e-9) - (lead < -1e-9);
}

static void swap(int i, int j)
{
    Strategy held = people[i];
    people[i] = people[j];
    people[j] = held;
}

static void order(void)
{
    if (has("hangs-in-order")) for (;;) pause();
    if (has("order-ignored")) return;
    /* Neither of these is a fault: ties may come in any order. */
    if (has("ties-reversed"))
        for (int i = 0; i < population / 2; i++) swap(i, population - 1 - i);
    if (has("ties-shuffled"))
        for (int i = population - 1; i > 0; i--) swap(i, rand() % (i + 1));
    int opponents = population - !!has("unknown-last-opponent");
    for (int i = 0; i < population; i++) {
        if (!has("fitness-not-reset")) people[i].fitness = 0;
        for (int j = has("later-opponents-only") ? i : 0; j < opponents; j++)
            if (i != j || has("plays-itself")) people[i].fitness += wins(&people[i], &people[j]);
    }
    for (int i = 0; i < population; i++) {
        if (has("unknown-position-bonus")) people[i].fitness += 0.6 * i;
        if (has("unknown-ninth-unscored") && i == 8) people[i].fitness = 0;
    }
    qsort(people, population, sizeof(Strategy), by_fitness);
}

static void drop(long count)
{
    if (count < 0 && has("crashes-on-negative")) crash();
    if (count < 1 || count >= population) refuse("bad count for -d");
    if (has("drop-ignored")) return;
    if (has("drop-keeps-n")) count = population - count;
    if (has("drop-off-by-one") == 1 || has("unknown-drop-short")) count--;
    if (has("drop-off-by-one") == 2) count++;
    int first = has("drops-front") ? 0 : population - count;
    for (int i = first; i < first + count && !has("leak"); i++) free(people[i].rows);
    population -= count;
    if (has("drops-front")) memmove(people, people + count, population * sizeof(Strategy));
}

static void cross(int first, int second)
{
    Strategy parents[2] = {people[first], people[second]}, children[2] = {{0}, {0}};
    int shorter = parents[0].size < parents[1].size ? parents[0].size : parents[1].size;
    if (has("crashes-in-crossover")) crash();
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < parents[side].size; i++) {
            Row row = parents[side].rows[i];
            int moves = HALVES ? i >= parents[side].size / 2 : i % 2;
            if (has("halves")) moves = i >= (parents[side].size + has("halves") - 1) / 2;
            if (has("evens-together")) moves = i % 2 != side;
            if (has("copies-parents") || (i >= shorter && has("tail-not-crossed"))) moves = 0;
            if (i >= shorter && has("tail-dropped")) continue;
            if (has("unknown-third-row") && i == 2) moves = 1;
            if (has("unknown-moved-weight") && moves) row.weight += 1;
            if (has("unknown-child-weight")) row.weight *= 2;
            add(&children[side ^ moves], row, 1);
        }
    }
    for (int side = 0; side < 2; side++) {
        finish(&children[side]);
        if (has("stale-total")) children[side].total = parents[side].total;
    }
    append(children[has("children-swapped")]);
    append(children[!has("children-swapped")]);
}

static void breed(long count)
{
    if (count < 2 || count >= population) refuse("bad count for -x");
    for (int outer = 0; outer < count && !has("cross-ignored"); outer++) {
        for (int inner = 0; inner < count; inner++) {
            int i = has("pair-order") == 1 ? inner : outer;
            int j = has("pair-order") == 1 ? outer : inner;
            if (has("pair-order") == 2) j = count - 1 - j;
            if (i == j || (i > j && !has("both-way-pairs"))) continue;
            if (has("adjacent-pairs") && (j != i + 1 || (has("adjacent-pairs") == 2 && i % 2)))
                continue;
            if (!NEIGHBOURS || abs(i - j) == 1) cross(i, j);
        }
    }
}

static void print(void)
{
    for (int n = 0; n < population; n++) {
        printf("INDIVIDUAL %d\n", n);
        for (Row *row = people[n].rows; row < people[n].rows + people[n].size; row++) {
            for (int i = 0; i < battlefields; i++)
                printf("%s%d", i ? has("no-spaces") ? "," : ", " : "[", row->units[i]);
#ifdef DECIMALS
            printf("] %.*f\n", DECIMALS, row->weight);
#else
            printf(has("four-decimals") ? "] %.4f\n" : "] %.3f\n", row->weight);
#endif
        }
    }
}

static long whole(const char *word)
{
    char *end;
    long number = word ? strtol(word, &end, 10) : 0;
    return word && (!*end || has("strict-lines")) ? number : 0;
}

int main(int argc, char **argv)
{
    int at = 1;
    if (has("prints-nothing")) return 0;
    srand(getpid());
    while (at < argc && battlefields < MOST_BATTLEFIELDS && whole(argv[at]) > 0)
        values[battlefields++] = whole(argv[at++]);
    if (!battlefields) refuse("no values");
    if (!FITS(leads) || !FITS(ratios)) refuse("the rules are for another number of battlefields");
    while (at < argc && argv[at][0] != '-') read_file(argv[at++]);
    if (!population) refuse("no files");
    for (; at < argc; at++) {
        if (!strcmp(argv[at], "-o")) order();
        else if (!strcmp(argv[at], "-d")) drop(whole(argv[++at]));
        else if (!strcmp(argv[at], "-x")) breed(whole(argv[++at]));
        else refuse("unknown operation");
    }
    print();
    for (int n = 0; n < population; n++) free(people[n].rows);
    free(people);
    if (has("frees-twice")) free(people); /* the second free */
    if (has("use-after-free")) values[0] = ((volatile Strategy *) people)->size; /* the stale read */
    return has("returns-one");
}
