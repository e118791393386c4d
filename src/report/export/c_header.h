#ifndef BE_REPORT_EXPORT_C_HEADER_H
#define BE_REPORT_EXPORT_C_HEADER_H

#include "runtime/profile/tuning.h"

/* The decision tables of these tunings, as a header that needs nothing else. */
be_status be_write_c_header(const be_tuning *const *tunings, size_t count, FILE *out,
                            be_error *error);

#endif
