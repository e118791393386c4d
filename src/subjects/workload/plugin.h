/* A user's workload, from a shared object. */
#ifndef BE_SUBJECTS_WORKLOAD_PLUGIN_H
#define BE_SUBJECTS_WORKLOAD_PLUGIN_H

#include <breakeven/workload.h>

/* Whether a workload's name is really a path: it has a slash, or ends in .so. */
bool be_is_plugin(const char *name);

/* The shared object stays loaded. Fields that an older plug-in lacks are zero. */
be_status be_plugin_load(const char *path, be_workload *workload, be_error *error);

/* From the plug-in that holds the workload, or from a library that it links. NULL if there is none,
 * or the workload is built in. */
void *be_plugin_symbol(const be_workload *workload, const char *name);

#endif
