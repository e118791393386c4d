#include "experiments/peers/serve.h"

#include "base/clock.h"
#include "experiments/peers/runtimes/peer.h"
#include "runtime/machine/placement.h"
#include "subjects/workload/caller_threads.h"
#include "subjects/workload/drive.h"
#include "subjects/workload/verify.h"

#include <dirent.h>
#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct server {
    const be_contest *contest;
    be_dataset data;
    be_plan plan; /* ours */
    bool direct;
    const be_peer *peer;
    be_peer_call call;
} server;

static be_status call_peer(const server *s, be_peer_fn *function, be_error *error) {
    const char *trouble = function ? function(&s->call) : NULL;
    return trouble ? BE_FAIL(error, BE_FAILED, "%s", trouble) : BE_OK;
}

static be_status call_once(void *context, be_error *error) {
    server *s = context;
    if (!s->direct)
        return s->peer ? call_peer(s, s->peer->run, error) : be_drive_call(&s->plan, error);
    const be_job *job = &s->data.storage.job;
    s->data.storage.workload->range(&(be_range){
        .job = job, .buffers = job->buffers, .end = job->units, .partial = job->result});
    return BE_OK;
}

static be_status time_calls(server *s, uint64_t calls, double *elapsed_ns, be_error *error) {
    const int64_t gap_ns = s->contest->gap_ns;
    *elapsed_ns = 0;
    for (uint64_t gap = 0; gap < (gap_ns ? calls : 1); gap++) {
        be_busy_ns(gap_ns);
        const int64_t start_ns = be_now_ns();
        for (uint64_t call = 0; call < (gap_ns ? 1 : calls); call++)
            BE_TRY(call_once(s, error));
        *elapsed_ns += be_since_ns(start_ns);
    }
    return BE_OK;
}

/* From here on the process sees a machine of just these CPUs, and so does any runtime in it. */
static be_status confine(be_machine *machine, unsigned cpus, be_error *error) {
    unsigned order[machine->topology.cpu_count];
    be_place(&machine->topology, BE_PIN_COMPACT, order);
    be_mask mask = {0};
    for (unsigned i = 0; i < cpus; i++)
        CPU_SET_S(order[i], sizeof mask, mask.sets);
    be_mask_set(pthread_self(), &mask);
    be_machine_free(machine);
    return be_machine_load(machine, error);
}

/* Gives each of a runtime's threads its own CPU, as ours have, if it has made exactly that many. */
static bool pin_threads(const be_topology *topology, unsigned count) {
    pid_t threads[count + 1];
    unsigned found = 0, order[topology->cpu_count];
    DIR *listing = opendir("/proc/self/task");
    for (const struct dirent *entry; listing && found <= count && (entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            threads[found++] = (pid_t)strtol(entry->d_name, NULL, 10);
    if (listing)
        closedir(listing);
    be_place(topology, BE_PIN_COMPACT, order);
    bool pinned = found == count && count <= topology->cpu_count;
    for (unsigned i = 0; pinned && i < count; i++) {
        be_mask mask = {0};
        CPU_SET_S(order[i], sizeof mask, mask.sets);
        pinned = sched_setaffinity(threads[i], sizeof mask, mask.sets) == 0;
    }
    return pinned;
}

static be_status load_peer(server *s, const be_impl *impl, be_error *error) {
    if (impl->wait_policy)
        setenv("OMP_WAIT_POLICY", impl->wait_policy, 1);
    be_path program = {""};
    if (!realpath("/proc/self/exe", program.text))
        return BE_FAIL(error, BE_FAILED, "cannot find the program's own folder");
    const be_path path = be_pathf("%s/peers/%s.so", dirname(program.text), impl->library);
    if (access(path.text, F_OK) != 0)
        return BE_FAIL(error, BE_UNAVAILABLE, "it was not built; 'make bench' builds it, given %s",
                       impl->needs);
    void *library = dlopen(path.text, RTLD_NOW | RTLD_GLOBAL);
    s->peer = library && impl->symbol ? dlsym(library, impl->symbol) : NULL;
    return s->peer || (library && !impl->symbol) ? BE_OK
                                                 : BE_FAIL(error, BE_FAILED, "%s", dlerror());
}

/* A process is stopped between its turns, so another runtime's threads need never be put to rest.
 */
static be_status prepare_rival(server *s, be_rig *rig, const be_impl *impl, be_reply *reply) {
    be_error *error = &reply->error;
    be_pool_destroy(s->data.helpers);
    s->data.helpers = NULL;
    s->call = (be_peer_call){.job = &s->data.storage.job,
                             .threads = s->contest->cpus,
                             .device = rig->gpu.device,
                             .range = s->data.storage.workload->range};
    BE_TRY(s->peer ? call_peer(s, s->peer->open, error)
                   : be_plan_open(&s->plan, &s->data.storage, &impl->config, error));
    /* Beside a busy process, the scheduler must be free to move them. */
    const bool pins = !impl->on_gpu && !s->contest->busy_cpu;
    /* Some runtimes make their threads only as they come to need them. */
    const int64_t deadline_ns = be_now_ns() + 200000000;
    do {
        BE_TRY(be_dataset_poison(&s->data, error));
        BE_TRY(call_once(s, error));
        reply->pinned = pins && pin_threads(&rig->machine.topology, s->call.threads);
    } while (!reply->pinned && pins && be_now_ns() < deadline_ns);
    return impl->unchecked ? BE_OK : be_dataset_verify(&s->data, error);
}

static be_status prepare(server *s, be_rig *rig, const be_impl *impl, be_reply *reply) {
    be_error *error = &reply->error;
    BE_TRY(be_dataset_lay_out(&s->data, rig, &s->contest->problem, s->contest->size,
                              BE_MAX(2 * s->contest->cpus, BE_MAX_STREAMS), error));
    s->data.has_other_callers = s->contest->callers > 0;
    if (impl->library)
        BE_TRY(load_peer(s, impl, error));
    BE_TRY(be_dataset_open(&s->data, s->contest->cpus, BE_PIN_COMPACT, error));
    if (s->peer || be_config_has(&impl->config, BE_FOREIGN_THREADS))
        return prepare_rival(s, rig, impl, reply);
    const be_config config = impl->direct ? BE_CONFIG(&be_executor_serial, 0) : impl->config;
    s->direct = impl->direct;
    BE_TRY(be_drive_open(&s->plan, &s->data, &config, error));
    BE_TRY(be_drive_verify(&s->plan, error));
    if (!s->contest->as_a_program)
        BE_TRY(be_drive_enter(&s->plan, error));
    reply->pinned = be_pool_pinned(s->plan.pool);
    return BE_OK;
}

/* Several callers, each of which is prepared as one alone would be. */
typedef struct servers {
    const be_impl *impl;
    be_caller_threads team;
    unsigned preparing;
    server *all;
} servers;

/* One at a time, but on its own thread, where a peer keeps its state. */
static be_status prepare_member(void *context, unsigned member, be_error *error) {
    servers *crowd = context;
    be_reply reply = {0};
    const be_status status =
        member == crowd->preparing
            ? prepare(&crowd->all[member], be_caller_threads_rig(&crowd->team, member), crowd->impl,
                      &reply)
            : BE_OK;
    *error = reply.error;
    return status;
}

static be_status step(void *context, unsigned member, uint64_t steps, double *elapsed_ns,
                      be_error *error) {
    (void)elapsed_ns;
    while (steps--)
        BE_TRY(call_once(&((servers *)context)->all[member], error));
    return BE_OK;
}

static be_status prepare_callers(servers *crowd, be_rig *rig, const be_contest *contest,
                                 be_error *error) {
    if (!(crowd->all = calloc(contest->callers, sizeof *crowd->all)))
        return BE_NO_MEMORY(error);
    BE_TRY(be_caller_threads_open(&crowd->team, rig, contest->callers, error));
    for (; crowd->preparing < contest->callers; crowd->preparing++) {
        crowd->all[crowd->preparing].contest = contest;
        BE_TRY(
            be_caller_threads_each(&crowd->team, contest->callers, prepare_member, crowd, error));
    }
    return BE_OK;
}

void be_serve(int socket, be_rig *rig, const be_contest *contest, const be_impl *impl) {
    server s = {.contest = contest};
    static servers crowd; /* it lasts as long as the process */
    be_concurrent_calls concurrent = {.team = &crowd.team,
                                      .callers = contest->callers,
                                      .binds = true,
                                      .context = &crowd,
                                      .step = step};
    be_reply reply = {0};
    unsigned turns = 0;
    crowd.impl = impl;
    reply.status = confine(&rig->machine, contest->cpus, &reply.error);
    if (reply.status == BE_OK)
        reply.status = contest->callers ? prepare_callers(&crowd, rig, contest, &reply.error)
                                        : prepare(&s, rig, impl, &reply);
    for (uint64_t calls; send(socket, &reply, sizeof reply, MSG_NOSIGNAL) > 0 &&
                         reply.status == BE_OK &&
                         recv(socket, &calls, sizeof calls, MSG_WAITALL) == sizeof calls;) {
        if (contest->callers) {
            reply.status = be_concurrent_calls_sample(&concurrent, &reply.elapsed_ns, &reply.error);
            continue;
        }
        if (contest->as_a_program) {
            reply.status = be_turn_take(contest, impl, &rig->machine.topology, turns++, call_once,
                                        &s, &reply.turn, &reply.error);
            reply.elapsed_ns = reply.turn.call_ns;
            continue;
        }
        /* The request itself disturbs a short batch, so that gets a warm-up of its own. */
        if (reply.elapsed_ns < 2e6 && !contest->gap_ns)
            reply.status = time_calls(&s, calls, &reply.elapsed_ns, &reply.error);
        if (reply.status == BE_OK)
            reply.status = time_calls(&s, calls, &reply.elapsed_ns, &reply.error);
    }
}
