/* A workload as a subject of the search. Sweeps, tunings and checks differ only in what they ask.
 */
#ifndef BE_SUBJECTS_WORKLOAD_EXPLORE_H
#define BE_SUBJECTS_WORKLOAD_EXPLORE_H

#include "search/question.h"
#include "subjects/workload/configs.h"

typedef struct be_explorer {
    be_bench *bench;
    const be_problem *problem;
    be_search search; /* the caller sets its question */
    be_config configs[BE_MOST_CONFIGS];
    be_candidate candidates[BE_MOST_CONFIGS];
    uint64_t smallest[BE_MOST_CONFIGS], largest[BE_MOST_CONFIGS]; /* the sizes that each suits */
} be_explorer;

/* From 1 to the largest. Below a hundred items a call's time is a straight line, so few are there.
 */
be_list be_usual_sizes(uint64_t largest);

/* With these configs, of which the first is serial. What cannot run is noted and left out. Free
 * *explorer in any case. */
be_status be_explorer_open(be_explorer **opened, be_bench *bench, const be_problem *problem,
                           const be_list *sizes, be_configs *configs, be_error *error);

/* The config's number, or -1. */
int be_explorer_find(const be_explorer *explorer, const be_config *config);

/* Lets the config run at this size, and adds it if it is new. A parent of 0 makes it plain. */
void be_explorer_add(be_explorer *explorer, const be_config *config, int parent, uint64_t size);

/* Adds the variants of each config that it has. */
void be_explorer_vary(be_explorer *explorer, be_variety variety);

/* Does one process's part, and says in the bench's replica whether another is wanted. What the
 * journal's study holds already is not measured again. */
be_status be_explore(be_explorer *explorer, be_error *error);

#endif
