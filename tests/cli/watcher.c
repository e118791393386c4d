/* A plug-in that notes what it sees in the file `seen`, and fails its check if a rule is broken. */
#include <breakeven/workload.h>

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static int cpus_of_this_thread(void) {
    cpu_set_t mask;
    return sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 0;
}

static void note(const char *what, unsigned long long value) {
    FILE *file = fopen("seen", "ae");
    fprintf(file, "%s %llu\n", what, value);
    fclose(file);
}

/* An exec draws these bytes anew, and a fork keeps them. */
static be_status set_up(be_job *job, be_error *error) {
    (void)error;
    unsigned long long random;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    memcpy(&random, (const void *)getauxval(AT_RANDOM), sizeof random);
    note("process", random);
    note("mask", (unsigned long long)cpus_of_this_thread());
    memset(job->buffers[0], 3, job->size);
    return BE_OK;
}

#ifdef _OPENMP
#include <omp.h>

static void use_threads(void) {
    int cpus = 1 << 30;
#pragma omp parallel reduction(min : cpus)
    cpus = cpus_of_this_thread();
    note("team", (unsigned long long)cpus);
}
#elif defined(BRIEF_THREAD)
#include <pthread.h>

static void *do_nothing(void *nothing) {
    return nothing;
}

/* The thread has next to none of the call's time, as in a call that the scheduler has stalled. */
static void use_threads(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, do_nothing, NULL) == 0)
        pthread_join(thread, NULL);
    usleep(20000);
}
#else
static void use_threads(void) {
}
#endif

static bool is_running(const char *id) {
    char path[300], state = 0;
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", id);
    FILE *file = fopen(path, "re");
    const bool running = file && fscanf(file, "%*s %*s %c", &state) == 1 && state == 'R';
    if (file)
        fclose(file);
    return running;
}

/* A whole job in one range is serial's turn, when no other thread has any business running. */
static void count_spinners(void) {
    unsigned long long running = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *task; tasks && (task = readdir(tasks));)
        running += task->d_name[0] != '.' && is_running(task->d_name);
    if (tasks)
        closedir(tasks);
    note("running", running);
}

static void copy(const be_range *range) {
    if (range->job->params[0] > 0 && range->end - range->begin == range->job->units)
        count_spinners();
    use_threads();
    for (uint64_t i = range->begin; i < range->end; i++)
        ((char *)range->buffers[1])[i] = ((const char *)range->buffers[0])[i];
}

static be_status check(const be_job *job, be_error *error) {
    for (uint64_t i = 0; i < job->size; i++)
        if (((const char *)job->buffers[1])[i] != 3)
            return BE_FAIL(error, BE_WRONG, "the input has changed");
    return BE_OK;
}

BE_PLUGIN = {BE_WORKLOAD_HEADER,
             .name = "watcher",
             .default_size = 1000,
             .buffers = {{BE_INPUT, 1, 0}, {BE_OUTPUT, 1, 0}},
             .params = {{"spinners", "count the running threads", 0, 0, 1, true}},
             .setup = set_up,
             .range = copy,
             .check = check};
