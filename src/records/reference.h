/* Fixed operations that are timed throughout a run. Between two runs they tell a machine that has
 * changed its speed from code that has. */
#ifndef BE_RECORDS_REFERENCE_H
#define BE_RECORDS_REFERENCE_H

typedef enum be_reference {
    BE_REFERENCE_ARITHMETIC,
    BE_REFERENCE_MEMORY,
    BE_REFERENCE_HAND_OVER, /* this and the next need a second thread */
    BE_REFERENCE_THREAD,
    BE_REFERENCES
} be_reference;

static const char *const be_reference_names[BE_REFERENCES] = {
    "arithmetic", "reading the cache", "a hand-over between threads", "starting a thread"};

/* The type of the lines that hold their times under "ns". */
#define BE_REFERENCE_TYPE "reference"

#endif
