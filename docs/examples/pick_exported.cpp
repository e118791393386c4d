/* The same decisions with no library, as C or as C++: breakeven export --format c > tuned.h */
#include "tuned.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    const breakeven_choice *choice =
        breakeven_pick_reduce(argc > 1 ? strtoull(argv[1], NULL, 10) : 0);
    printf("%s %u %u\n", choice->executor, choice->threads, choice->streams);
    return 0;
}
