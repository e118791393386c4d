#include "report/rule_text.h"

#include <stdlib.h>

be_text be_product_text(const be_clause *clause, const char *const names[2]) {
    be_text text = {""};
    for (int axis = 0; axis < 2; axis++)
        for (int i = 0; i < abs(clause->powers[axis]); i++)
            be_text_add(&text, "%s%s",
                        clause->powers[axis] < 0 ? "/"
                        : *text.text             ? "*"
                                                 : "",
                        names[axis]);
    return text;
}

be_path be_rule_text(const be_study *study, const be_rule *rule) {
    const char *const names[] = {be_size_name(study, 0), be_size_name(study, 1)};
    be_path text = {""};
    for (const be_clause *clause = rule->at, *end = clause + rule->count; clause < end; clause++) {
        if (clause == rule->at || clause[-1].number != clause->number)
            text = be_pathf("%s%s if ", text.text, be_alternative_name(study, clause->number).text);
        text =
            be_pathf("%s%s %s %s%s", text.text, be_product_text(clause, names).text,
                     clause->below ? "<" : ">=", be_format_count(clause->threshold).text,
                     clause + 1 < end && clause[1].number == clause->number ? " or " : ", else ");
    }
    return be_pathf("%s%s%s", text.text, be_alternative_name(study, rule->otherwise).text,
                    rule->count ? "" : " at all these sizes");
}
