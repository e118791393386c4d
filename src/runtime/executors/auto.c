#include "runtime/executor.h"

const be_executor be_executor_auto = {
    .name = "auto",
    .summary = "whatever a tuned profile picks for this size",
    .phrase = "the profile's pick",
    .colour = "#999999",
    .pick = be_pick,
};
