/* More ways for blotto_ga.c to behave. Build it with -include habits.h and one of these defined. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor)) static void before_main(int argc, char **argv)
{
#ifdef SLOW_START
    usleep(SLOW_START);
#endif
#ifdef STARTED
    fclose(fopen(STARTED, "w"));
#endif
#ifdef NEEDS_TWO_FILES
    if (argc == 6 && !strcmp(argv[4], "-x")) abort();
#endif
}

#ifdef TRUSTS_SHORT_LINES
/* A count that is missing from a line keeps whatever was in memory. */
static long read_count(const char *text, char **end, int base)
{
    long *count = malloc(sizeof *count), found = strtol(text, end, base);
    if (*text != '\n') *count = found;
    if (*count == 123456) puts("");
    free(count);
    return found;
}
#define strtol read_count
#endif

#ifdef LEAKS_ON_REFUSAL
#define exit(status) (strdup("lost"), strdup("lost too"), exit(status))
#endif
