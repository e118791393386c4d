#include "cli/input.h"

#include "cli/say.h"
#include "harness/process/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_KEPT_BYTES = 1 << 30 };

/* A pipe can be read only once, so what the workload takes from it is copied as it goes by. */
typedef struct tee_files {
    int from;
    FILE *copy;
} tee_files;

static ssize_t read_and_copy(void *cookie, char *bytes, size_t most) {
    const tee_files *files = cookie;
    const ssize_t count = TEMP_FAILURE_RETRY(read(files->from, bytes, most));
    return count > 0 && fwrite(bytes, 1, (size_t)count, files->copy) != (size_t)count ? -1 : count;
}

static be_status load(const be_workload *workload, FILE *file, const char *name, be_input *data,
                      be_error *error) {
    if (!file)
        return BE_FAIL(error, BE_FAILED, "cannot open %s: %s", name, strerror(errno));
    *error = (be_error){"it holds nothing"};

    be_watch_enter(BE_IN_LOAD, 0);
    const be_status status = be_watch_leave(workload->load(file, name, data, error));
    fclose(file);
    if (status == BE_OK && data->column)
        return BE_FAIL(error, BE_INVALID, "--column: %s reads no columns from %s", workload->name,
                       name);
    if (status == BE_OK && data->size > 0)
        return BE_OK;
    be_error_prefix(error, "%s", name);
    return BE_FAILED;
}

static be_status load_kept(const be_workload *workload, const char *name, cli_input *input,
                           be_error *error) {
    lseek(input->source.file, input->source.start, SEEK_SET);
    return load(workload, fdopen(fcntl(input->source.file, F_DUPFD_CLOEXEC, 0), "r"), name,
                &input->data, error);
}

static be_status load_stream(const be_workload *workload, const char *name, cli_input *input,
                             be_error *error) {
    tee_files files = {.from = input->source.file};
    input->source = (cli_source){.file = memfd_create("input", MFD_CLOEXEC)};
    files.copy = fdopen(fcntl(input->source.file, F_DUPFD_CLOEXEC, 0), "w");
    be_status status =
        load(workload,
             files.copy ? fopencookie(&files, "r", (cookie_io_functions_t){.read = read_and_copy})
                        : NULL,
             name, &input->data, error);
    if (files.copy && fclose(files.copy) != 0 && status == BE_OK)
        status = BE_FAIL(error, BE_FAILED, "cannot keep a copy of %s: %s", name, strerror(errno));
    close(files.from);
    return status;
}

be_status cli_load_input(const cli_options *options, const be_workload *workload, cli_input *input,
                         be_error *error) {
    *input = (cli_input){.data.column = options->column};
    if (!options->input)
        return options->column ? BE_FAIL(error, BE_INVALID, "--column needs --input") : BE_OK;
    if (!workload->load)
        return BE_FAIL(error, BE_INVALID, "--input: %s reads no files", workload->name);
    const bool piped = strcmp(options->input, "-") == 0;
    const char *name = piped ? "standard input" : options->input;
    if (options->order) {
        input->source = options->order->source;
        fcntl(input->source.file, F_SETFD, FD_CLOEXEC);
        return load_kept(workload, name, input, error);
    }
    const int file =
        piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(name, O_RDONLY | O_CLOEXEC);
    struct stat kind;
    if (file < 0 || fstat(file, &kind) != 0)
        return BE_FAIL(error, BE_FAILED, "cannot open %s: %s", name, strerror(errno));
    input->source = (cli_source){.file = file, .start = lseek(file, 0, SEEK_CUR)};
    BE_TRY((S_ISREG(kind.st_mode) ? load_kept : load_stream)(workload, name, input, error));
    if (*input->data.note)
        cli_say("%s: %s", name, input->data.note);
    return BE_OK;
}

be_status cli_keep_source(const char *name, cli_source *source, be_error *error) {
    const int file = strcmp(name, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(name, O_RDONLY | O_CLOEXEC);
    struct stat kind;
    if (file < 0 || fstat(file, &kind) != 0)
        return BE_FAIL(error, BE_FAILED, "cannot open %s: %s", name, strerror(errno));
    *source = (cli_source){.file = file, .start = lseek(file, 0, SEEK_CUR)};
    if (S_ISREG(kind.st_mode))
        return BE_OK;
    *source = (cli_source){.file = memfd_create("input", MFD_CLOEXEC)};
    char bytes[1 << 16];
    ssize_t count, total = 0;
    while ((count = TEMP_FAILURE_RETRY(read(file, bytes, sizeof bytes))) > 0 &&
           total <= MOST_KEPT_BYTES && (count = write(source->file, bytes, (size_t)count)) > 0)
        total += count;
    const int cause = errno;
    close(file);
    if (total > MOST_KEPT_BYTES)
        return BE_FAIL(error, BE_FAILED, "%s is a stream of over %s; save it as a file", name,
                       be_format_bytes(MOST_KEPT_BYTES).text);
    return count == 0 ? BE_OK
                      : BE_FAIL(error, BE_FAILED, "cannot read %s: %s", name, strerror(cause));
}

void cli_free_input(cli_input *input) {
    for (size_t i = 0; i < BE_COUNT(input->data.data); i++)
        free(input->data.data[i]);
    if (input->source.file > 0)
        close(input->source.file);
}
