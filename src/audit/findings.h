#ifndef BE_AUDIT_FINDINGS_H
#define BE_AUDIT_FINDINGS_H

#include "audit/estimate.h"

/* The fact "audit" of docs/formats.md, without its timelines. */
be_status be_audit_findings(const be_evidence *evidence, json_t **audit, be_error *error);

#endif
