/* Known answers, which every executor must give on the CPU and on the GPU alike. */
#ifndef BE_TESTS_ANSWERS_H
#define BE_TESTS_ANSWERS_H

#include "runtime/plan.h"

void assert_known_answers(be_rig *rig, be_isa isa, be_config config);
void assert_canny_pictures(be_rig *rig, be_isa isa, be_config config);
void assert_classic_sum(be_rig *rig, be_config config);
void assert_sum_repeats(be_rig *rig, be_config config);
void assert_graphs_survive_unlocking(be_rig *rig, const be_problem *problem);

/* Canny's edges are there the moment that a call returns, by each method that a new plan tries.
 * Returns how many calls it made. */
int assert_edges_arrive_in_time(be_rig *rig, const be_problem *canny, int plans);

/* Every sample through the public interface, on buffers that change and have no room to spare. With
 * a locker, they are page-locked. */
void assert_samples_on_own_memory(be_plan_options options, int (*enqueue)(const be_range *range),
                                  const be_gpu_api *locker);
void assert_gpu_plans(int (*enqueue)(const be_range *range), const be_gpu_api *api);
void assert_plans_on_many_threads(int (*enqueue)(const be_range *range));
void assert_resident_plans(int (*enqueue)(const be_range *range), const be_gpu_api *api);

/* Of a sample_word, in many calls of a resident plan. */
void assert_word_arrives_whole(const be_workload *workload, be_plan_options options);

#endif
