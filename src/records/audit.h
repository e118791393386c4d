/* The records of an audit. docs/formats.md describes its facts. */
#ifndef BE_RECORDS_AUDIT_H
#define BE_RECORDS_AUDIT_H

#include "base/json.h"
#include "probe/table.h"

/* Its plain runs come before the two races of --try. */
enum { BE_PLAIN_RACE };
#define BE_PLAIN_GROUP "unwatched"
#define BE_AS_IT_IS "as it is"

#define BE_TRACE_FILE "trace.json"

/* Shares of the run: a cost that is worth a mention, and all of them in a program that has little.
 */
#define BE_NOTABLE_SHARE 0.01
#define BE_LITTLE_SHARE 0.05

extern const char *const be_activity_names[BE_ACTIVITIES];

/* BE_COST_KINDS if it has none that is known. */
be_activity be_kind_of_cost(const json_t *cost);

/* What costs are ranked by: the saving, or the time where that is unknown. */
double be_weight_ns(const json_t *cost);

/* Of all the audit's costs of one kind. */
double be_kind_ns(const json_t *audit, be_activity kind);
bool be_has_notable(const json_t *audit, be_activity kind);

/* Whether clearly more of its threads were ready to run than there were CPUs. */
bool be_is_oversubscribed(const json_t *audit);

/* A row of a timeline has a letter for each moment: 'a' and on for these, or a space. */
typedef enum be_shade {
    BE_SHADE_RUNNING,
    BE_SHADE_WAITING,
    BE_SHADE_CREATING,
    BE_SHADE_LOCK,
    BE_SHADE_REGION,
    BE_SHADE_CUDA,
    BE_SHADE_KERNEL,
    BE_SHADE_COPY,
    BE_SHADES
} be_shade;

#endif
