/* What does starting CUDA cost, and how many calls repay it? */
#ifndef BE_EXPERIMENTS_STARTUP_RECORDS_H
#define BE_EXPERIMENTS_STARTUP_RECORDS_H

#include "experiments/roles.h"
#include "records/cuda_cost.h"

enum { LAP_DRIVER, LAP_CONTEXT, LAP_ALLOCATION, LAP_LAUNCH, LAP_TEARDOWN, LAP_TOTAL, LAPS };

static const char *const lap_names[LAPS] = {"driver",       "context",       "first allocation",
                                            "first launch", BE_TEARDOWN_LAP, BE_TOTAL_LAP};

/* A setting's name is its measurements' group. The first is CUDA's default. */
static const char *const setting_names[] = {BE_USUAL_START, "1 connection", "eager loading",
                                            "32 connections"};
static const struct {
    const char *variable, *value;
} settings[BE_COUNT(setting_names)] = {{"CUDA_MODULE_LOADING", "LAZY"},
                                       {"CUDA_DEVICE_MAX_CONNECTIONS", "1"},
                                       {"CUDA_MODULE_LOADING", "EAGER"},
                                       {"CUDA_DEVICE_MAX_CONNECTIONS", "32"}};

be_measurer be_measure_startup;
be_presenter be_present_startup;

#endif
