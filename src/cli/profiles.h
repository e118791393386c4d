/* The profile that a command works with: --profile, or else this machine's. */
#ifndef BE_CLI_PROFILES_H
#define BE_CLI_PROFILES_H

#include "cli/options.h"
#include "runtime/profile/profile.h"

typedef struct cli_profile {
    be_path path;
    be_text machine;    /* the key of the one that we are on */
    be_profile *loaded; /* NULL if the file does not exist */
} cli_profile;

/* Free ->loaded in any case. */
be_status cli_profile_open(const cli_options *options, cli_profile *profile, be_error *error);

/* The entry that the options ask for. Without a problem, it is for the workload of that name with
 * the --params as they were typed. */
be_key cli_key(const cli_options *options, const cli_profile *profile, const be_problem *problem,
               const char *name);

/* The failure that names the command to run. */
be_status cli_profile_missing(const cli_options *options, const char *operand, be_error *error);

/* Appends a sentence for each way in which the tuning is not what is wanted, but for those ignored.
 */
void cli_profile_warnings(const be_tuning *tuning, const be_key *wanted, unsigned ignored,
                          json_t *warnings);

/* What a command that only reads a profile takes as it comes, since no option has asked for it. */
unsigned cli_unasked(const cli_options *options);

/* The warning for a size that the tuning does not cover. */
be_text cli_extrapolation(const be_tuning *tuning);

/* Prints the sentences as warnings. */
void cli_warn(const json_t *sentences);

#endif
