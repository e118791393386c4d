/* The costs of threads, OpenMP regions and page faults. */
#ifndef BE_AUDIT_CPU_COSTS_H
#define BE_AUDIT_CPU_COSTS_H

#include "audit/estimate.h"

/* Fills in the overheads, the pages, the children and who is aside. */
void be_sum_cpu(const be_evidence *evidence, be_process_sums *sums);

be_cost be_cpu_cost(const be_evidence *evidence, const be_process_sums *sums, const be_line *line);

/* The page faults that no line explains, as when small blocks make the heap grow and shrink. */
be_cost be_unplaced_faults(const be_evidence *evidence, const be_process_sums *sums);

#endif
