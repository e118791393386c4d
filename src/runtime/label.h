/* A config in words. */
#ifndef BE_RUNTIME_LABEL_H
#define BE_RUNTIME_LABEL_H

#include "runtime/config.h"

typedef enum be_label_form {
    BE_LABEL_SHORT,   /* "pool of 8", "gpu, 4 streams, pageable" */
    BE_LABEL_FULL,    /* "pool of 8, unpinned, chunks of 64" */
    BE_LABEL_PATH,    /* "pool of 8/pin:none/chunk:64", which no other config has on one machine */
    BE_LABEL_SENTENCE /* "a pool of 8", "the GPU on 4 streams from pageable memory" */
} be_label_form;

/* A config without an executor is a command's: "8 threads, 2 streams". */
be_text be_config_label(const be_config *config, be_label_form form);

#endif
