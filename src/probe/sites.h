/* Finding the record for a call, and counting the call in it. */
#ifndef BE_PROBE_SITES_H
#define BE_PROBE_SITES_H

#include "probe/process.h"

#define BE_CALLER __builtin_return_address(0)

/* For this thread's call from `caller`, by the callers that are on its stack now. NULL if the table
 * is full. */
be_probe_site *be_site_here(be_activity kind, const void *caller);

/* A new one with these callers, which the thread does not own. Its first frame is `body`. */
be_probe_site *be_new_shared_site(be_activity kind, uintptr_t body, const void *caller);

/* Both take NULL for a site. Counting adds a call's time, and its span, but not the call itself. */
void be_count(be_probe_site *site, be_activity activity, uint64_t begin, uint64_t end);
void be_add_span(const be_probe_site *site, be_activity activity, uint32_t lane, uint64_t begin,
                 uint64_t end);

uint32_t be_thread_id(void);

/* Whether the site has had these addresses before. They count as had from now on. */
bool be_had_before(be_probe_site *site, uint64_t address, uint64_t bytes);

#endif
