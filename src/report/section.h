/* What a report says about one study, before it is laid out for a terminal or a page. */
#ifndef BE_REPORT_SECTION_H
#define BE_REPORT_SECTION_H

#include "records/results.h"
#include "runtime/executor.h"
#include "stats/judgement.h"

static inline const char *be_colour_of(const be_config *config) {
    return be_executor_of(config)->colour;
}

#define BE_PATTERNS_EXPLAINED                                                                      \
    "Fresh data has just been written, and the result is read after the call, as in most "         \
    "programs. "                                                                                   \
    "Warm data is left alone between calls. Fresh break-evens are larger, since the data must "    \
    "first "                                                                                       \
    "move from the caller's cache to other cores, and then back."

static inline const char *be_case_of(const be_measurement *m) {
    return m->samples.cycle_ns[0] > 0 ? "fresh" : "warm";
}

/* How the user wants plots drawn. */
typedef struct be_style {
    const char *format;    /* "pdf" or "png", beside the SVG; NULL: neither */
    bool slides;           /* with larger text */
    size_t executor_count; /* those that a sweep's plots show beside serial; 0: its own choice */
    const be_executor *const *executors;
} be_style;

/* Where plots go, and how that went. After the first trouble, files are still written. */
typedef struct be_canvas {
    const char *folder; /* NULL: no plots */
    be_style style;
    bool redraws;  /* the folder's plots show the same results, so a failure leaves them there */
    bool no_json;  /* nobody will read the findings, so the long ones are left out */
    json_t *queue; /* plots whose scripts are written, and that be_canvas_finish will draw */
    unsigned drawn;
    be_status status; /* BE_UNAVAILABLE: there is no gnuplot */
    be_error error;
} be_canvas;

/* One pattern of a sweep, as the top of the report has it; see sections/answers.h. */
typedef struct be_break_evens {
    const be_study *study; /* NULL: there are none */
    be_crossing crossings[BE_FAMILIES];
    const be_measurement *use;
} be_break_evens;

typedef struct be_section {
    const be_study *study;
    be_text question;
    be_canvas *canvas;
    json_t *headlines; /* sentences for the summary */
    json_t *restated;  /* those of them that only put its first tables into words */
    json_t *digest;    /* fewer that say the same, for a page; may be empty */
    json_t *remarks;   /* further sentences */
    json_t *plots;     /* {"file", "title"} */
    json_t *tables;    /* {"title", "rows"}; a row is cells joined by tabs, the first the heading */
    json_t *findings;  /* an object, for --json */
    be_text workload;  /* as 'run' takes it, if this is a sweep of a built-in one */
    json_t *advice;    /* what to use, by its answers */
    be_break_evens answers[2]; /* of the main pattern, and of the fresh one */
    bool has_fresh, is_fresh;  /* a fresh pattern follows this; this is one */
    bool withheld;             /* a verdict was left out, as the machine was disturbed */
    bool rough;                /* such verdicts are given all the same */
    bool has_users_names;      /* its sentences may start with one, which must keep its spelling */
    bool recommends;           /* its headlines say what to use */
    bool table_is_answer;      /* its first table belongs in the summary */
    size_t more_answers;       /* and so many after it */
    bool has_all_times;        /* its tables need none of every measurement after them */
} be_section;

static inline size_t be_answer_tables(const be_section *section) {
    return section->table_is_answer ? 1U + section->has_fresh + section->more_answers : 0;
}

void be_section_init(be_section *section, const be_study *study, be_canvas *canvas);
void be_section_free(be_section *section);

void be_headline(be_section *section, const char *format, ...) BE_PRINTF(2);
void be_remark(be_section *section, const char *format, ...) BE_PRINTF(2);

/* A headline that the terminal leaves out where it prints the table. */
void be_restate(be_section *section, const char *format, ...) BE_PRINTF(2);

/* Starts a headline whose rest is a line for a shell. The page shows that in a box, as it is. */
#define BE_RUN_IT "run it as: "
void be_give_command(be_section *section, const char *line);

/* Starts a table, and returns its rows. */
json_t *be_table(be_section *section, const char *title, const char *heading);
void be_row(json_t *rows, const char *format, ...) BE_PRINTF(2);

/* "1.2 µs (1.19 µs–1.25 µs)" */
be_text be_format_time(be_interval time);

/* A time with its unit, or a metric with the digits that were printed. */
be_text be_format_figure(be_sense sense, double value);

/* "200 ns, and 600 ns in 40% of the samples"; empty unless they have two speeds. */
be_text be_format_speeds(const be_samples *samples);

/* "GNU OpenMP (libgomp.so.1), with OMP_PROC_BIND=true", for a measurement that names a runtime. */
be_text be_runtime_text(const be_measurement *measurement, const json_t *header);

#define BE_FEW_PROCESSES                                                                           \
    "fewer than five processes took part, so the next run may lie outside the interval; a larger " \
    "--budget gives more"

/* "create 12 µs, copy in 3 ms (52 GB/s)". Speeds need the measurement, which may be NULL. */
be_text be_format_phases(const be_phases *phases, const be_measurement *measurement);

/* Adds a table of every measurement in the study. */
void be_tabulate_measurements(be_section *section);

#endif
