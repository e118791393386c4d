#include "records/traits.h"
#include "report/export/exports.h"
#include "report/export/source_text.h"
#include "report/rule_text.h"
#include "stats/choice.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct source {
    const be_study *study;
    be_rule rule;
    unsigned axes;
    be_text sizes[2]; /* as parameters */
} source;

/* A size's name is a lower-case word, but may be a keyword. */
static be_text parameter_name(const char *name) {
    static const char keywords[] =
        " as auto bool break case char class def del do double else enum float for from global if "
        "in int is lambda long new not or pass short signed switch try with ";
    return be_textf("%s%s", be_identifier(name).text,
                    strstr(keywords, be_textf(" %s ", name).text) ? "_" : "");
}

static be_status open_source(source *s, const be_study *study, be_error *error) {
    be_advised_rule advised;
    BE_TRY(be_rule_of(study, &advised, error));
    *s = (source){study,
                  advised.rule,
                  *be_size_name(study, 1) ? 2 : 1,
                  {parameter_name(be_size_name(study, 0)), parameter_name(be_size_name(study, 1))}};
    return BE_OK;
}

static be_text capitals(const source *s, int number) {
    be_text name = be_identifier(be_alternative_name(s->study, number).text);
    for (char *at = name.text; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return name;
}

/* Names that come out alike get their numbers. */
static be_text constant_name(const source *s, int number) {
    for (int other = 0; other < number; other++)
        if (strcmp(capitals(s, other).text, capitals(s, number).text) == 0)
            return be_textf("%.200s_%d", capitals(s, number).text, number + 1);
    return capitals(s, number);
}

/* The clauses of one size run from the largest down, so they are numbered from the last. */
static be_text threshold_name(const source *s, size_t index) {
    const be_clause *clause = &s->rule.at[index];
    size_t count = 1;
    for (const be_clause *later = clause + 1; later < s->rule.at + s->rule.count; later++)
        count += later->number == clause->number;
    return be_textf("%.200s_%s%s", constant_name(s, clause->number).text,
                    clause->below ? "BELOW" : "FROM",
                    count > 1 ? be_textf("_%zu", count).text : "");
}

static be_text condition(const source *s, size_t index, const char *prefix) {
    const be_clause *clause = &s->rule.at[index];
    return be_textf(
        "%s %s %s%s",
        be_product_text(clause, (const char *const[]){s->sizes[0].text, s->sizes[1].text}).text,
        clause->below ? "<" : ">=", prefix, threshold_name(s, index).text);
}

static void write_origin(const be_results *results, const char *line_start, FILE *out) {
    fputs("Made by breakeven between. It holds for the sizes tried, on this machine:\n", out);
    fputs(line_start, out);
    be_write_string(out, be_machine_brief(json_object_get(results->header, "machine")).text);
}

be_status be_write_rule_c(const be_results *results, const be_study *study, FILE *out,
                          be_error *error) {
    source s;
    BE_TRY(open_source(&s, study, error));
    fputs("/* ", out);
    write_origin(results, " * ", out);
    fputs(" */\n#ifndef breakeven_pick_included\n#define breakeven_pick_included\n\ntypedef enum "
          "breakeven_alternative {\n",
          out);
    for (int number = 0; number < be_alternative_count(study); number++)
        fprintf(out, "    BREAKEVEN_USE_%s,\n", constant_name(&s, number).text);
    fputs("} breakeven_alternative;\n\n", out);
    for (size_t i = s.rule.count; i-- > 0;)
        fprintf(out, "#define BREAKEVEN_%s %.15g\n", threshold_name(&s, i).text,
                s.rule.at[i].threshold);
    fputs(s.rule.count ? "\n" : "", out);
    /* A product of two sizes may not fit into an integer. */
    if (s.axes == 1)
        fprintf(out,
                "static inline breakeven_alternative breakeven_pick(unsigned long long %s) {\n",
                s.sizes[0].text);
    else
        fprintf(out, "static inline breakeven_alternative breakeven_pick(double %s, double %s) {\n",
                s.sizes[0].text, s.sizes[1].text);
    for (unsigned axis = 0; axis < s.axes && (s.axes > 1 || !s.rule.count); axis++)
        fprintf(out, "    (void)%s;\n", s.sizes[axis].text);
    for (size_t i = 0; i < s.rule.count; i++)
        fprintf(out, "    if (%s)\n        return BREAKEVEN_USE_%s;\n",
                condition(&s, i, "BREAKEVEN_").text, constant_name(&s, s.rule.at[i].number).text);
    fprintf(out, "    return BREAKEVEN_USE_%s;\n}\n\n", constant_name(&s, s.rule.otherwise).text);
    fputs("static inline const char *breakeven_name(breakeven_alternative alternative) {\n    "
          "static const char *const names[] = {",
          out);
    for (int number = 0; number < be_alternative_count(study); number++) {
        fputs(number ? ", " : "", out);
        be_write_string(out, be_alternative_name(study, number).text);
    }
    fputs("};\n    return names[alternative];\n}\n\n#endif\n", out);
    return BE_OK;
}

/* JSON's strings are Python's too. */
static void write_return(const source *s, int number, const char *indent, FILE *out) {
    json_t *name = be_json_text(be_alternative_name(s->study, number).text);
    fprintf(out, "%sreturn ", indent);
    json_dumpf(name, out, JSON_ENCODE_ANY);
    fputc('\n', out);
    json_decref(name);
}

be_status be_write_rule_python(const be_results *results, const be_study *study, FILE *out,
                               be_error *error) {
    source s;
    BE_TRY(open_source(&s, study, error));
    fputs("# ", out);
    write_origin(results, "# ", out);
    fputs(s.rule.count ? "\n\n" : "\n", out);
    for (size_t i = s.rule.count; i-- > 0;)
        fprintf(out, "USE_%s = %.15g\n", threshold_name(&s, i).text, s.rule.at[i].threshold);
    fprintf(out,
            "\n\ndef pick(*sizes: int) -> str:\n    \"\"\"The name of the alternative to "
            "use.\"\"\"\n    %s%s%s = sizes%s\n",
            s.sizes[0].text, s.axes > 1 ? ", " : "", s.axes > 1 ? s.sizes[1].text : "",
            s.axes > 1 ? "" : "[0]");
    for (size_t i = 0; i < s.rule.count; i++) {
        fprintf(out, "    if %s:\n", condition(&s, i, "USE_").text);
        write_return(&s, s.rule.at[i].number, "        ", out);
    }
    write_return(&s, s.rule.otherwise, "    ", out);
    return BE_OK;
}
