/* What makes two runs comparable: their machines and their options, in words. */
#ifndef BE_RESULTS_TRAITS_H
#define BE_RESULTS_TRAITS_H

#include "base/json.h"

/* [{"what": "governor", "values": ["powersave", "performance"]}, ...] for whatever is not the same
 * in all of a list of results headers. The caller owns it. */
json_t *be_differences(const json_t *headers);

#endif
