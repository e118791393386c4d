/* A machine's fingerprint in words. */
#ifndef BE_REPORT_MACHINE_H
#define BE_REPORT_MACHINE_H

#include "base/json.h"
#include "base/text.h"

/* Rows of "name\tdescription". The caller owns them. */
json_t *be_machine_rows(const json_t *machine);

/* "16 CPUs of Intel Xeon, with NVIDIA H200" */
be_text be_machine_brief(const json_t *machine);

#endif
