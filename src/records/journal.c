#include "records/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Six digits are plenty for a time, but a metric keeps all that were printed. */
static char *text_of(const json_t *line) {
    const size_t digits = json_object_get(line, "metric") ? 15 : 6;
    return json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(digits));
}

static be_path previous_path(const char *folder) {
    return be_pathf("%s/" BE_PREVIOUS_FILE, folder);
}

static be_status cannot_write(const be_journal *journal, be_error *error) {
    return BE_FAIL(error, BE_FAILED, "cannot write %s: %s", journal->path.text, strerror(errno));
}

static be_status write_line(be_journal *journal, const json_t *line, be_error *error) {
    char *text = text_of(line);
    if (!text)
        return BE_NO_MEMORY(error);
    const off_t end = lseek(journal->file, 0, SEEK_END);
    be_status status = BE_OK;
    if (dprintf(journal->file, "%s\n", text) < 0) {
        status = cannot_write(journal, error);
        journal->unwritable = true;
        /* Half a line would spoil the next one. */
        if (ftruncate(journal->file, end) != 0)
            status = cannot_write(journal, error);
    } else {
        /* Read back as it was rounded, so that a sweep decides on what a report will see. */
        json_t *stored = json_loads(text, 0, NULL);
        status = stored ? be_results_add(&journal->results, stored, error) : BE_NO_MEMORY(error);
        json_decref(stored);
    }
    free(text);
    return status;
}

be_status be_folder_lock(const char *folder, int *lock, be_error *error) {
    *lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0)
        return BE_FAIL(error, BE_FAILED, "cannot open the folder '%s': %s", folder,
                       strerror(errno));
    /* Some network file systems cannot lock, which is no reason to refuse them. */
    if (flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return BE_FAIL(error, BE_FAILED,
                       "another run is writing to '%s'; wait, or use another folder", folder);
    return BE_OK;
}

static bool is_worth_keeping(const be_results *results) {
    size_t measurements = 0;
    for (size_t i = 0; i < results->count; i++)
        measurements += results->studies[i].count + json_object_size(results->studies[i].facts);
    return measurements && be_results_complete(results);
}

/* An unfinished file never takes the place of a finished one that is already set aside. One that
 * cannot be read may be either, or from a newer release. */
static be_status set_aside(const be_journal *journal, be_error *error) {
    struct stat file;
    if (stat(journal->path.text, &file) != 0 || file.st_size == 0)
        return BE_OK;
    be_results earlier;
    const be_status status = be_results_load(&earlier, journal->folder, error);
    const bool finished = status == BE_OK && is_worth_keeping(&earlier);
    be_results_free(&earlier);
    if (status != BE_OK) {
        be_error_prefix(
            error,
            "results that cannot be read are not replaced; move them away, or use another --out");
        return status;
    }
    const be_path previous = previous_path(journal->folder);
    if (!finished && access(previous.text, F_OK) == 0)
        return BE_OK;
    if (rename(journal->path.text, previous.text) != 0)
        return cannot_write(journal, error);
    return BE_OK;
}

static be_status open_file(be_journal *journal, be_error *error) {
    if (journal->folder) {
        BE_TRY(be_make_folder(journal->folder, error));
        BE_TRY(be_folder_lock(journal->folder, &journal->lock, error));
        BE_TRY(set_aside(journal, error));
        journal->file = open(journal->path.text, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    } else {
        journal->file = memfd_create("results", MFD_CLOEXEC);
    }
    return journal->file < 0 ? cannot_write(journal, error) : BE_OK;
}

static be_journal journal_in(const char *folder) {
    return (be_journal){.folder = folder,
                        .path = folder ? be_pathf("%s/" BE_RESULTS_FILE, folder)
                                       : be_pathf("the results"),
                        .file = -1,
                        .lock = -1};
}

static be_status load(be_journal *journal, off_t from, be_error *error) {
    FILE *stream = fdopen(fcntl(journal->file, F_DUPFD_CLOEXEC, 0), "r");
    if (!stream)
        return BE_FAIL(error, BE_FAILED, "cannot read %s: %s", journal->path.text, strerror(errno));
    be_results_free(&journal->results);
    const be_status status =
        be_results_read(&journal->results, stream, from, journal->path.text, error);
    fclose(stream);
    return status;
}

/* A last line without its newline may be half a line, and would spoil the next. */
static be_status drop_torn_line(be_journal *journal, be_error *error) {
    off_t end = lseek(journal->file, 0, SEEK_END);
    for (char last; end > 0 && pread(journal->file, &last, 1, end - 1) == 1 && last != '\n';)
        end--;
    return end == 0 || ftruncate(journal->file, end) == 0 ? BE_OK : cannot_write(journal, error);
}

be_status be_journal_reopen(be_journal *journal, const char *folder, be_error *error) {
    *journal = journal_in(folder);
    BE_TRY(be_folder_lock(folder, &journal->lock, error));
    journal->file = open(journal->path.text, O_RDWR | O_CLOEXEC);
    if (journal->file < 0)
        return cannot_write(journal, error);
    BE_TRY(load(journal, 0, error)); /* what is no results file is left as it is */
    return be_journal_reload(journal, error);
}

be_status be_journal_open(be_journal *journal, const char *folder, json_t *header,
                          be_error *error) {
    *journal = journal_in(folder);
    json_t *line = json_pack("{ss si}", "format", BE_RESULTS_FORMAT, "version", BE_RESULTS_VERSION);
    json_object_update_new(line, header);
    be_status status = open_file(journal, error);
    if (status == BE_OK)
        status = write_line(journal, line, error);
    json_decref(line);
    return status;
}

be_status be_journal_join(be_journal *journal, const char *path, int file, off_t from,
                          const be_snapshot *snapshot, be_error *error) {
    *journal = (be_journal){.path = be_pathf("%s", path), .file = file, .lock = -1};
    return snapshot->file_bytes == lseek(file, 0, SEEK_END)
               ? be_snapshot_restore(snapshot, &journal->results, error)
               : load(journal, from, error);
}

static json_t *line_of(const char *type, const char *experiment, json_t *fields) {
    json_t *line = json_pack("{ss so*}", "type", type, "experiment",
                             experiment ? be_json_text(experiment) : NULL);
    if (json_object_update_new(line, fields) == 0)
        return line;
    json_decref(line);
    return NULL;
}

static be_status add_line(be_journal *journal, json_t *line, be_error *error) {
    const be_status status = line ? write_line(journal, line, error) : BE_NO_MEMORY(error);
    json_decref(line);
    return status;
}

be_status be_journal_add(be_journal *journal, const char *type, json_t *fields, be_error *error) {
    const bool in_study = journal->results.count && strcmp(type, "end") != 0;
    if (strcmp(type, "begin") == 0)
        journal->study_start = lseek(journal->file, 0, SEEK_END);
    return add_line(
        journal, line_of(type, in_study ? be_journal_study(journal)->name : NULL, fields), error);
}

be_status be_journal_samples(be_journal *journal, const be_measurement *m, bool fresh,
                             be_error *error) {
    const be_path name =
        be_pathf("%s%s", be_journal_study(journal)->name, fresh ? BE_FRESH_SUFFIX : "");
    return add_line(journal, line_of("visit", name.text, be_measurement_to_json(m)), error);
}

be_status be_journal_withdraw(be_journal *journal, const be_measurement *m, be_error *error) {
    return be_journal_add(journal, "withdrawn",
                          json_pack("{si si so}", "race", m->race, "entrant", m->number, "label",
                                    be_json_text(m->label)),
                          error);
}

static void print_line(FILE *out, const json_t *line) {
    char *text = text_of(line);
    if (text)
        fprintf(out, "%s\n", text);
    free(text);
}

static bool copy_lines(int file, size_t count, FILE *out) {
    FILE *in = fdopen(fcntl(file, F_DUPFD_CLOEXEC, 0), "r");
    if (!in)
        return false;
    rewind(in);
    char *text = NULL;
    for (size_t capacity = 0; count && getline(&text, &capacity, in) > 0;
         count -= text[strspn(text, " \t\r\n")] != '\0')
        fputs(text, out);
    free(text);
    fclose(in);
    return count == 0;
}

static void print_folded(const be_results *results, const be_study *study, FILE *out) {
    for (size_t i = study->first_line; i < json_array_size(results->lines); i++)
        print_line(out, json_array_get(results->lines, i));
    BE_EACH_PATTERN(pattern, study) {
        BE_EACH_MEASUREMENT(m, pattern) {
            json_t *whole = line_of(pattern == study ? "measurement" : "fresh_measurement",
                                    pattern->name, be_measurement_to_json(m));
            print_line(out, whole);
            json_decref(whole);
        }
    }
}

/* The lines of each process say the same, so where there is no room for a second file they stay. */
be_status be_journal_fold(be_journal *journal, be_error *error) {
    const be_study *study = be_journal_study(journal);
    be_draft draft;
    if (!journal->folder || !study->count ||
        be_draft_open(&draft, journal->path.text, error) != BE_OK)
        return BE_OK;
    if (!copy_lines(journal->file, study->lines_before, draft.stream)) {
        be_draft_discard(&draft);
        return BE_OK;
    }
    print_folded(&journal->results, study, draft.stream);
    if (be_draft_publish(&draft, error) != BE_OK)
        return BE_OK;
    close(journal->file);
    journal->file = open(journal->path.text, O_RDWR | O_CLOEXEC);
    return journal->file < 0 ? cannot_write(journal, error) : BE_OK;
}

be_status be_journal_note(be_journal *journal, be_status status, const char *what, const char *why,
                          be_error *error) {
    const json_t *note;
    BE_JSON_EACH(note, be_journal_study(journal)->notes) {
        if (strcmp(be_json_string_at(note, "what"), what) == 0 &&
            strcmp(be_json_string_at(note, "why"), why) == 0)
            return BE_OK;
    }
    return be_journal_add(
        journal, status == BE_UNAVAILABLE ? "skipped" : "failed",
        json_pack("{so so}", "what", be_json_text(what), "why", be_json_text(why)), error);
}

be_status be_journal_reload(be_journal *journal, be_error *error) {
    BE_TRY(drop_torn_line(journal, error));
    return load(journal, 0, error);
}

be_status be_journal_finish(be_journal *journal, be_error *error) {
    if (!journal->results.finished)
        BE_TRY(be_journal_add(journal, "end", json_object(), error));
    if (!journal->folder)
        return BE_OK;
    if (fsync(journal->file) != 0)
        return cannot_write(journal, error);
    if (is_worth_keeping(&journal->results))
        unlink(previous_path(journal->folder).text);
    return BE_OK;
}

void be_journal_close(be_journal *journal) {
    be_results_free(&journal->results);
    if (journal->file >= 0)
        close(journal->file);
    if (journal->lock >= 0)
        close(journal->lock);
}
