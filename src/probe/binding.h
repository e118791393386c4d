#ifndef BE_PROBE_BINDING_H
#define BE_PROBE_BINDING_H

#include "probe/next.h"

#include <stdint.h>

/* The function of this name in the OpenMP runtime that the module with this address is bound to.
 * NULL if there is no such runtime. */
be_function *be_bound_function(uintptr_t address, const char *name);

#endif
