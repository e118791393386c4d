/* Reading what earlier versions of the results stored in another way. */
#ifndef BE_RECORDS_UPGRADE_H
#define BE_RECORDS_UPGRADE_H

#include "base/json.h"

/* Rewrites a study's line as today's version has it. `facts` are those that the study has so far.
 */
void be_upgrade_line(json_t *line, const json_t *facts);

#endif
