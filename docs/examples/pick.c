/* Asks a profile how to sum so many floats: pick SIZE [PROFILE] */
#include <breakeven/profile.h>

#include <stdlib.h>

int main(int argc, char **argv) {
    be_profile *profile;
    be_error error;
    if (argc < 2 || be_profile_load(argc > 2 ? argv[2] : NULL, &profile, &error) != BE_OK) {
        fprintf(stderr, "%s\n", argc < 2 ? "usage: pick SIZE [PROFILE]" : error.message);
        return 1;
    }
    /* Find the tuning once, and pick on every call. */
    const be_tuning *tuning = be_profile_find(profile, "reduce");
    if (tuning) {
        const be_choice *choice = be_pick(tuning, strtoull(argv[1], NULL, 10));
        printf("%s %u %u\n", choice->executor, choice->threads, choice->streams);
    } else {
        fputs("run 'breakeven tune reduce' first\n", stderr);
    }
    be_profile_free(profile);
    return tuning ? 0 : 1;
}
