#include "compare/load.h"

#include <glob.h>
#include <libgen.h>
#include <unistd.h>

bool be_is_one_run(const char *name) {
    return access(be_results_path(name).text, F_OK) == 0;
}

static be_status load_run(const char *name, bool allow_noise, be_digest *digest, be_error *error) {
    be_results results;
    be_status status = be_results_load(&results, name, error);
    if (allow_noise)
        be_results_allow_noise(&results);
    if (status == BE_OK)
        status = be_digest_of(&results, name, digest, error);
    be_results_free(&results);
    return status;
}

static be_path as_pattern(const char *name) {
    be_path pattern = {""};
    for (size_t at = 0; *name && at + 2 < sizeof pattern.text; name++) {
        if (strchr("\\*?[{},", *name))
            pattern.text[at++] = '\\';
        pattern.text[at++] = *name;
    }
    return pattern;
}

be_status be_digest_load(const char *name, bool allow_noise, be_digest *digest, be_error *error) {
    glob_t found;
    if (be_is_one_run(name) ||
        glob(be_pathf("%s/{*,*/*,*/*/*}/" BE_RESULTS_FILE, as_pattern(name).text).text, GLOB_BRACE,
             NULL, &found) != 0)
        return load_run(name, allow_noise, digest, error);
    *digest = (be_digest){.name = be_textf("%s", name)};
    be_status status = BE_OK;
    for (size_t i = 0; status == BE_OK && i < found.gl_pathc; i++) {
        be_digest part = {0};
        status = load_run(found.gl_pathv[i], allow_noise, &part, error);
        if (status == BE_OK)
            status = be_digest_join(digest, &part, basename(dirname(found.gl_pathv[i])), error);
        be_digest_free(&part);
    }
    globfree(&found);
    return status;
}
