#ifndef BE_CLI_EXPECT_H
#define BE_CLI_EXPECT_H

#include "cli/options.h"

/* From --expect and --fail-above, the fact "expect"; NULL without them. Free it in any case. */
be_status cli_parse_expect(const cli_options *options, const json_t *space, json_t **expect,
                           be_error *error);

#endif
