#include "report/machine.h"
#include "cli/command.h"
#include "cli/session.h"
#include "harness/fingerprint.h"
#include "report/terminal/terminal.h"

static be_status run(const cli_options *options, be_error *error) {
    be_rig rig;
    BE_TRY(cli_rig_load(&rig, options, true, error));
    json_t *fingerprint = be_fingerprint(&rig);
    be_machine_free(&rig.machine);
    if (options->json)
        return cli_print_json(fingerprint, error);
    json_t *rows = be_machine_rows(fingerprint);
    be_print_rows(stdout, rows, "");
    json_decref(rows);
    json_decref(fingerprint);
    return BE_OK;
}

const cli_command cli_machine = {
    .name = "machine",
    .operands = "",
    .summary = "show the CPUs, caches, limits and GPU that measurements would use",
    .bit = CLI_MACHINE,
    .run = run,
};
