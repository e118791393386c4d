#include "subjects/command/files.h"

#include "base/hash.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file's fact has this before its name. It holds the content's digest, or null for an output. */
#define FACT_PREFIX "file "

/* A larger file is known by its size and its time. */
enum { MOST_HASHED_BYTES = 256 << 20 };

static bool is_file(const char *path, struct stat *status) {
    return stat(path, status) == 0 && S_ISREG(status->st_mode);
}

/* The file of that name, or else the program that a shell would run for it; or "". */
static be_path find_file(const char *name, struct stat *status) {
    const char *folders = strchr(name, '/') ? NULL : getenv("PATH");
    be_path path = be_pathf("%s", name);
    while (!is_file(path.text, status)) {
        if (!folders || !*folders)
            return (be_path){""};
        const size_t length = strcspn(folders, ":");
        path = be_pathf("%.*s/%s", (int)length, folders, name);
        folders += length + (folders[length] == ':');
    }
    return path;
}

/* It changes whenever the file is written to or replaced. Empty if there is no such file. */
static be_text stamp_of(const char *name) {
    struct stat status;
    return *find_file(name, &status).text
               ? be_textf("%lld bytes at %lld.%09ld", (long long)status.st_size,
                          (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec)
               : (be_text){""};
}

static be_text content_of(const char *name) {
    struct stat status;
    const int file = open(find_file(name, &status).text, O_RDONLY | O_CLOEXEC);
    const be_text content =
        file < 0 || status.st_size > MOST_HASHED_BYTES
            ? stamp_of(name)
            : be_textf("digest %016llx", (unsigned long long)be_hash_file(file, 0));
    if (file >= 0)
        close(file);
    return content;
}

/* What is in /proc has no lasting content. */
static void add_file(json_t *files, const char *name) {
    const be_text stamp = json_object_get(files, name) || strncmp(name, "/proc/", 6) == 0
                              ? (be_text){""}
                              : stamp_of(name);
    if (*stamp.text)
        json_object_set_new(files, name, json_string(stamp.text));
}

/* A text may be a name, an option with a name as its value, or a line for a shell. */
json_t *be_files_before(const be_program *program, const be_setting *setting) {
    json_t *files = json_object();
    const char *text;
    for (size_t i = 0; (text = be_program_text(program, i)); i++) {
        char *filled = be_fill_in(text, setting), *rest = filled;
        if (filled)
            add_file(files, filled);
        for (const char *piece; (piece = strsep(&rest, " \t\n;|&<>()'\"`=,"));)
            if (*piece)
                add_file(files, piece);
        free(filled);
    }
    return files;
}

be_status be_files_record(be_bench *bench, json_t *before, be_error *error) {
    json_t *facts = json_object(), *stamp;
    const char *name;
    json_object_foreach(before, name, stamp) {
        const be_path key = be_pathf(FACT_PREFIX "%s", name);
        const json_t *known = json_object_get(be_journal_study(bench->journal)->facts, key.text);
        const bool changed = strcmp(stamp_of(name).text, json_string_value(stamp)) != 0;
        if (changed ? !json_is_null(known) : !known)
            json_object_set_new(facts, key.text,
                                changed ? json_null() : json_string(content_of(name).text));
    }
    json_decref(before);
    if (json_object_size(facts))
        return be_bench_facts(bench, facts, error);
    json_decref(facts);
    return BE_OK;
}

be_status be_files_check(const be_study *study, be_error *error) {
    const char *key;
    json_t *recorded;
    json_object_foreach(study->facts, key, recorded) {
        if (strncmp(key, FACT_PREFIX, strlen(FACT_PREFIX)) != 0 || !json_is_string(recorded))
            continue;
        const char *name = key + strlen(FACT_PREFIX);
        const be_text content = content_of(name);
        if (*content.text && strcmp(content.text, json_string_value(recorded)) != 0)
            return BE_FAIL(error, BE_FAILED, "%s has changed since it began", name);
    }
    return BE_OK;
}
