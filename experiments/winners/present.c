#include "experiments/winners/records.h"
#include "report/plot/cells.h"

#include <math.h>

/* A degree is a multiplication and an addition, and an item is four bytes in and four out. */
static const double operations_a_byte = 2.0 / 8;

static bool is_won(const json_t *cell) {
    return json_is_true(json_object_get(cell, "clear"));
}

static void summarise(be_section *section, const char *executor, size_t cases) {
    size_t wins = 0;
    double smallest = INFINITY, largest = 0, lightest = INFINITY;
    const char *name;
    json_t *cell;
    json_object_foreach(section->study->facts, name, cell) {
        if (!is_won(cell) || strcmp(be_json_string_at(cell, "executor"), executor) != 0)
            continue;
        wins++;
        smallest = fmin(smallest, be_json_number_at(cell, "size"));
        largest = fmax(largest, be_json_number_at(cell, "size"));
        lightest = fmin(lightest, be_json_number_at(cell, "degree") * operations_a_byte);
    }
    if (wins)
        be_headline(
            section,
            "on warm data, %s is clearly fastest in %zu of %zu cases, %s%s%s%s items and from "
            "%s operations a byte",
            executor, wins, cases, smallest < largest ? "between " : "at ",
            be_format_count(smallest).text, smallest < largest ? " and " : "",
            smallest < largest ? be_format_count(largest).text : "",
            be_format_number(lightest).text);
}

void be_present_winners(be_section *section) {
    be_cells map = {.x_label = "items", .y_label = "operations for each byte moved (degree / 4)"};
    json_t *rows = be_table(
               section, "Each case",
               "items\tdegree\tfastest\tits time\tserial's time\tlead over the next executor"),
           *cell;
    const char *name;
    json_t *executors = json_object();
    size_t unjudged = 0;
    bool beyond_threads = false;
    json_object_foreach(section->study->facts, name, cell) {
        const be_config config = {.executor = be_json_string_at(cell, "executor")};
        const double size = be_json_number_at(cell, "size"),
                     degree = be_json_number_at(cell, "degree"),
                     best_ns = be_json_number_at(cell, "median_ns"),
                     serial_ns = be_json_number_at(cell, "serial_ns");
        if (!*config.executor || best_ns <= 0)
            continue;
        json_object_set_new(executors, config.executor, json_true());
        const char *label = be_json_string_at(cell, "label");
        const bool disturbed = json_is_true(json_object_get(cell, "disturbed"));
        unjudged += disturbed;
        const double threads = be_json_number_at(cell, "threads");
        beyond_threads |= be_config_is(&config, &be_executor_pool) && threads > 0 &&
                          serial_ns / best_ns > 1.2 * threads;
        be_cells_add(
            &map, (be_cell){.x = size,
                            .y = degree * operations_a_byte,
                            .colour = is_won(cell) ? be_colour_of(&config) : "#FFFFFF",
                            .title = is_won(cell) ? be_textf("%s", label)
                                                  : be_textf("%s ≈ %s", config.executor,
                                                             be_json_string_at(cell, "rival")),
                            .detail = be_textf("%s×%s", be_format_number(serial_ns / best_ns).text,
                                               disturbed ? ", rough" : "")});
        be_row(rows, "%s\t%.0f\t%s\t%s\t%s\t%s", be_format_count(size).text, degree, label,
               be_format_ns(best_ns).text, be_format_ns(serial_ns).text,
               disturbed      ? "rough"
               : is_won(cell) ? "clear"
                              : "unclear");
    }
    json_object_foreach(executors, name, cell) {
        summarise(section, name, map.count);
    }
    json_decref(executors);
    if (unjudged)
        be_headline(section, "%zu of %zu cases are rough, as the machine was disturbed", unjudged,
                    map.count);
    if (beyond_threads)
        be_remark(section, "a pool can gain more than its number of threads, since each core "
                           "brings a cache of its own");
    if (map.count)
        be_remark(
            section,
            "the work is the polynomial on warm data, with its degree as the dial; one-off costs "
            "are not counted, and a GPU copies from pinned memory");
    be_cells_draw(&map, section, "", "The fastest executor, and its speed-up over serial");
}
