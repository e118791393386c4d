/* Timing an OpenMP region, whichever way it is entered. */
#ifndef BE_PROBE_REGIONS_H
#define BE_PROBE_REGIONS_H

#include "probe/next.h"
#include "probe/sites.h"

/* Where a call goes, and where it is counted. */
typedef struct be_route {
    be_function *enter;  /* NULL: no runtime has it */
    be_probe_site *site; /* may be NULL */
} be_route;

/* For the runtime's function `name`, called by the module that holds `body`. Without a caller, the
 * call is not a region and gets no site. `source` is Clang's, or NULL. */
be_route be_route_of(uintptr_t body, const char *name, const void *caller, const char *source);

typedef struct be_region_call {
    be_probe_site *site;
    unsigned threads; /* that it asks for; 0: the default */
    uint64_t created; /* the threads that the calling one had created before it */
} be_region_call;

be_region_call be_enter_region(be_probe_site *site, unsigned threads);
void be_leave_region(be_region_call call);

#endif
