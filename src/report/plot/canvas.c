/* Running gnuplot on the scripts that a report has written. Starting it costs several times as much
 * as a plot, so one process draws many. */
#include "report/plot/gnuplot.h"

#include "harness/process/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

static const double timeout_ns = 120e9;

/* Each plot is drawn wide and for a phone. */
static const char *const svg_endings[] = {"svg", BE_PHONE_SVG};

enum { BATCH = 32, SVGS = BE_COUNT(svg_endings), WORDS_A_PICTURE = 5 };

void be_canvas_trouble(be_canvas *canvas, be_status status, const be_error *error) {
    if (status != BE_OK && (canvas->status == BE_OK || canvas->status == BE_UNAVAILABLE)) {
        canvas->status = status;
        canvas->error = *error;
    }
}

static be_status enter_folder(void *folder, void *reply, be_error *error) {
    (void)reply;
    return chdir(folder) == 0 ? BE_OK : BE_FAIL(error, BE_FAILED, "%s", strerror(errno));
}

static be_status run_gnuplot(const be_canvas *canvas, char *const *words, int output,
                             be_error *error) {
    be_child child = {.body = enter_folder,
                      .context = (void *)canvas->folder,
                      .command = words,
                      .output = output,
                      .timeout_ns = timeout_ns};
    const be_status status = be_child_run(&child, error);
    return status == BE_UNAVAILABLE ? BE_FAIL(error, status, "gnuplot is not installed") : status;
}

bool be_gnuplot_is_installed(void) {
    return run_gnuplot(&(be_canvas){.folder = "/"},
                       (char *[]){(char[]){"gnuplot"}, (char[]){"--version"}, NULL}, 0,
                       &(be_error){""}) != BE_UNAVAILABLE;
}

static bool is_whole(int picture) {
    char end[32] = {0};
    const off_t bytes = lseek(picture, 0, SEEK_END) - (off_t)sizeof end;
    if (bytes < 0 || pread(picture, end, sizeof end, bytes) < 0)
        return false;
    return memmem(end, sizeof end, "</svg>", 6) || memmem(end, sizeof end, "%%EOF", 5) ||
           memmem(end, sizeof end, "IEND", 4);
}

static const char *name_at(const be_canvas *canvas, size_t index) {
    return be_json_string_at(json_array_get(canvas->queue, index), "name");
}

static be_text batch_file(const char *name, size_t phone) {
    return be_textf("%.200s.batch%zu.breakeven-%d.tmp", name, phone, (int)getpid());
}

/* Names have only letters, digits and dashes. Whatever goes wrong here shows again in draw_alone.
 */
static void draw_batch(const be_canvas *canvas, size_t first, size_t count) {
    char run[] = "-e", reset[] = "unset output; reset session",
         *words[2 + BATCH * SVGS * WORDS_A_PICTURE + 1] = {(char[]){"gnuplot"},
                                                           (char[]){"--default-settings"}},
         **next = words + 2;
    be_text outputs[BATCH * SVGS], scripts[BATCH * SVGS];
    for (size_t i = 0; i < count * SVGS; i++, next += WORDS_A_PICTURE) {
        const char *name = name_at(canvas, first + i / SVGS);
        outputs[i] =
            be_textf("phone = %zu; set output '%s'", i % SVGS, batch_file(name, i % SVGS).text);
        scripts[i] = be_textf("%s.gp", name);
        memcpy(next, (char *[WORDS_A_PICTURE]){run, outputs[i].text, scripts[i].text, run, reset},
               WORDS_A_PICTURE * sizeof *next);
    }
    run_gnuplot(canvas, words, 0, &(be_error){""});
}

static bool take_from_batch(const be_canvas *canvas, const char *name, size_t phone) {
    const be_path path = be_pathf("%s/%s", canvas->folder, batch_file(name, phone).text);
    const int file = open(path.text, O_RDONLY | O_CLOEXEC);
    const bool taken =
        file >= 0 && is_whole(file) && fsync(file) == 0 &&
        rename(path.text, be_pathf("%s/%s.%s", canvas->folder, name, svg_endings[phone]).text) == 0;
    if (file >= 0)
        close(file);
    if (!taken)
        unlink(path.text);
    return taken;
}

/* gnuplot does not notice a full disk, so its picture must be seen to end. One more write tells why
 * not. */
static be_status draw_alone(const be_canvas *canvas, const char *name, const char *format,
                            be_error *error) {
    be_text script = be_textf("%s.gp", name), setting = strcmp(format, BE_PHONE_SVG) == 0
                                                            ? be_textf("phone = 1")
                                                            : be_textf("format = '%s'", format);
    be_draft picture;
    BE_TRY(be_draft_open(&picture, be_pathf("%s/%s.%s", canvas->folder, name, format).text, error));
    const int file = fileno(picture.stream);
    static const char block[4096];
    be_status status = run_gnuplot(canvas,
                                   (char *[]){(char[]){"gnuplot"}, (char[]){"--default-settings"},
                                              (char[]){"-e"}, setting.text, script.text, NULL},
                                   file, error);
    if (status == BE_OK && is_whole(file))
        return be_draft_publish(&picture, error);
    if (status == BE_OK)
        status =
            write(file, block, sizeof block) < 0
                ? BE_FAIL(error, BE_FAILED, "its picture cannot be written: %s", strerror(errno))
                : BE_FAIL(error, BE_FAILED, "it ended without drawing a whole %s picture", format);
    if (status != BE_UNAVAILABLE)
        be_error_prefix(error, "gnuplot failed on %s/%s", canvas->folder, script.text);
    be_draft_discard(&picture);
    return status;
}

static be_status draw_svgs(const be_canvas *canvas, const char *name, be_error *error) {
    be_status status = BE_OK;
    for (size_t phone = 0; phone < SVGS; phone++)
        if (!take_from_batch(canvas, name, phone) && status == BE_OK)
            status = draw_alone(canvas, name, svg_endings[phone], error);
    return status;
}

static bool is_ours(const char *script) {
    FILE *file = fopen(script, "re");
    char line[sizeof BE_PLOT_SIGNATURE];
    const bool ours =
        file && fgets(line, sizeof line, file) && strcmp(line, BE_PLOT_SIGNATURE) == 0;
    if (file)
        fclose(file);
    return ours;
}

/* Those of earlier reports, and whatever one that was killed has left. */
static void remove_others(const char *folder, const json_t *own) {
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (fnmatch("*.breakeven-[0-9]*.tmp", entry->d_name, 0) == 0 &&
            fnmatch("*.json.*", entry->d_name, 0) != 0)
            unlink(be_pathf("%s/%s", folder, entry->d_name).text);
        const char *dot = strrchr(entry->d_name, '.');
        const be_text stem = be_textf("%.*s", dot ? (int)(dot - entry->d_name) : 0, entry->d_name);
        if (!dot || strcmp(dot, ".gp") != 0 || json_object_get(own, stem.text) ||
            !is_ours(be_pathf("%s/%s", folder, entry->d_name).text))
            continue;
        for (const char *const *ending =
                 (const char *[]){"svg", BE_PHONE_SVG, "dat", "txt", "gp", NULL};
             *ending; ending++)
            unlink(be_pathf("%s/%s.%s", folder, stem.text, *ending).text);
    }
    if (listing)
        closedir(listing);
}

void be_canvas_finish(be_canvas *canvas) {
    const size_t count = json_array_size(canvas->queue);
    json_t *own = json_object();
    for (size_t i = 0; i < count; i++) {
        const json_t *plot = json_array_get(canvas->queue, i);
        const char *name = name_at(canvas, i);
        const bool absent = canvas->status == BE_UNAVAILABLE;
        be_error error;
        if (i % BATCH == 0 && !absent)
            draw_batch(canvas, i, BE_MIN(BATCH, count - i));
        const be_status status = absent ? BE_UNAVAILABLE : draw_svgs(canvas, name, &error);
        if (!absent)
            be_canvas_trouble(canvas, status, &error);
        if (status == BE_OK && canvas->style.format && canvas->status == BE_OK)
            be_canvas_trouble(canvas, draw_alone(canvas, name, canvas->style.format, &error),
                              &error);
        json_object_set_new(own, name, json_true());
        canvas->drawn += status == BE_OK;
        if (status == BE_OK)
            json_array_append(json_object_get(plot, "list"), json_object_get(plot, "entry"));
        for (size_t phone = 0; status != BE_OK && !canvas->redraws && phone < SVGS; phone++)
            unlink(be_pathf("%s/%s.%s", canvas->folder, name, svg_endings[phone]).text);
    }
    if (canvas->folder && (canvas->status == BE_OK || !canvas->redraws))
        remove_others(canvas->folder, own);
    json_decref(own);
    json_decref(canvas->queue);
    canvas->queue = NULL;
}
