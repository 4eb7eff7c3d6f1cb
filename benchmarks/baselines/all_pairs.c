/* The plain way to find fitness: every strategy against every other, row by row.
   The sizes are those of the large BlottoGA benchmark at each of its five -o's. */
#include <stdio.h>
#include <stdlib.h>

enum { ORDERS = 5, STRATEGIES = 910, ROWS = 20, FIELDS = 10, UNITS = 100 };
static int counts[STRATEGIES][ROWS][FIELDS];

static double expected_wins(int one, int two) {
    double wins = 0;
    for (int r = 0; r < ROWS; r++)
        for (int s = 0; s < ROWS; s++) {
            int margin = 0;
            for (int f = 0; f < FIELDS; f++) {
                int a = counts[one][r][f], b = counts[two][s][f];
                margin += (f + 1) * ((a > b) - (a < b));
            }
            wins += (margin > 0 ? 1 : margin == 0 ? 0.5 : 0) / (ROWS * ROWS);
        }
    return wins;
}

int main(void) {
    srand(1);
    for (int order = 0; order < ORDERS; order++) {
        for (int i = 0; i < STRATEGIES; i++)
            for (int r = 0; r < ROWS; r++) {
                for (int f = 0; f < FIELDS; f++) counts[i][r][f] = 0;
                for (int unit = 0; unit < UNITS; unit++) counts[i][r][rand() % FIELDS]++;
            }
        for (int i = 0; i < STRATEGIES; i++) {
            double fitness = 0;
            for (int j = 0; j < STRATEGIES; j++)
                if (i != j) fitness += expected_wins(i, j);
            printf("%f\n", fitness);
        }
    }
    return 0;
}
