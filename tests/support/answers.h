/* Known answers, which every executor must give on the CPU and on the GPU alike. */
#ifndef BE_TESTS_ANSWERS_H
#define BE_TESTS_ANSWERS_H

#include "exec/executor.h"

void assert_known_answers(be_rig *rig, be_isa isa, be_config config);
void assert_canny_pictures(be_rig *rig, be_isa isa, be_config config);
void assert_classic_sum(be_rig *rig, be_config config);
void assert_sum_repeats(be_rig *rig, be_config config);

#endif
