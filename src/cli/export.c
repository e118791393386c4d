#include "cli/command.h"
#include "report/c_header.h"

static be_status run(const cli_options *options, be_error *error) {
    if (!options->format || strcmp(options->format, "c") != 0)
        return BE_FAIL(error, BE_INVALID, "--format: name one of c");
    be_profile *profile;
    BE_TRY(be_profile_load(options->operand_count ? options->operands[0] : NULL, &profile, error));
    const be_status status = be_write_c_header(profile, stdout, error);
    be_profile_free(profile);
    return status;
}

const cli_command cli_export = {
    .name = "export",
    .operands = "[PROFILE]",
    .summary = "print a profile's decisions as a C header",
    .bit = CLI_EXPORT,
    .most_operands = 1,
    .run = run,
};
