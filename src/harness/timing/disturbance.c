#include "harness/timing/disturbance.h"

#include "base/clock.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <unistd.h>

/* Twenty ticks, so that one more or less decides nothing. */
static const double window_ns = 200e6;

static bool allows(const be_topology *topology, unsigned long os_index) {
    for (unsigned i = 0; i < topology->cpu_count; i++)
        if (topology->cpus[i].os_index == os_index)
            return true;
    return false;
}

/* A CPU's line starts with user, nice and system time, and steal is its eighth number. */
static void add_ticks(const be_topology *topology, be_load *load) {
    FILE *file = fopen("/proc/stat", "re");
    if (!file)
        return;
    const double tick_ns = 1e9 / (double)sysconf(_SC_CLK_TCK);
    for (char line[512]; fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0;) {
        char *at = line + 3;
        if (!isdigit((unsigned char)*at) || !allows(topology, strtoul(at, &at, 10)))
            continue;
        for (int column = 1; column < 8; column++) {
            const double ticks = strtod(at, &at);
            load->busy_ns += column <= 3 ? ticks * tick_ns : 0;
        }
        load->stolen_ns += strtod(at, NULL) * tick_ns;
    }
    fclose(file);
}

/* The file's second number. */
static double read_queued_ns(void) {
    char text[128] = "";
    FILE *file = fopen("/proc/thread-self/schedstat", "re");
    if (file) {
        (void)!fgets(text, sizeof text, file);
        fclose(file);
    }
    return strtod(text + strcspn(text, " "), NULL);
}

be_load be_load_read(const be_machine *machine) {
    be_load load = {.at_ns = be_now_ns(),
                    .queued_ns = read_queued_ns(),
                    .throttled_periods = be_throttling_read(&machine->limits),
                    .own_ns =
                        (double)(be_clock_ns(CLOCK_PROCESS_CPUTIME_ID) + be_children_cpu_ns())};
    add_ticks(&machine->topology, &load);
    return load;
}

/* Others may fill the allowed CPUs that a quota keeps us from using. But however few they are, they
 * count once they are on the very CPU that the caller is pinned to. */
static bool is_crowded(const be_machine *machine, be_load from, be_load to) {
    const double others =
        (to.busy_ns - from.busy_ns - (to.own_ns - from.own_ns)) / (double)(to.at_ns - from.at_ns);
    const double spare = fmax(0, (double)machine->topology.cpu_count - machine->usable_cpus);
    const double queued = (to.queued_ns - from.queued_ns) / (double)(to.at_ns - from.at_ns);
    return others > spare + fmax(0.5, 0.1 * machine->usable_cpus) ||
           (others > 0.25 && queued > 0.15);
}

static bool is_robbed(const be_machine *machine, be_load from, be_load to) {
    const double stolen_cpus =
        (to.stolen_ns - from.stolen_ns) / (double)(to.at_ns - from.at_ns + 1);
    return stolen_cpus > 0.1 * machine->topology.cpu_count;
}

/* Under steady theft most short rounds fall between two ticks. So when ticks come fast enough, the
 * theft is taken to last until the next one is overdue. */
static void note_stolen_tick(be_load_monitor *monitor, const be_machine *machine, be_load now) {
    const double apart_ns = (double)(now.at_ns - monitor->theft.at_ns);
    if (monitor->theft.at_ns && is_robbed(machine, monitor->theft, now))
        monitor->robbed_until_ns = now.at_ns + (int64_t)fmin(2 * apart_ns, window_ns);
    monitor->theft = now;
}

bool be_load_monitor_judge(be_load_monitor *monitor, const be_machine *machine, be_load now) {
    const be_load before = monitor->last;
    now.own_ns += monitor->own_before_ns;
    now.queued_ns += monitor->queued_before_ns;
    monitor->last = now;
    if (!before.at_ns) {
        monitor->window = now;
        return false;
    }
    if ((double)(now.at_ns - monitor->window.at_ns) >= window_ns) {
        monitor->crowded =
            !monitor->ignores_neighbours && is_crowded(machine, monitor->window, now);
        monitor->window = now;
    }
    if (now.stolen_ns > before.stolen_ns)
        note_stolen_tick(monitor, machine, now);
    const char *cause = now.throttled_periods > before.throttled_periods ? "a CPU quota"
                        : is_robbed(machine, before, now) || now.at_ns < monitor->robbed_until_ns
                            ? "the hypervisor"
                        : monitor->crowded ? "another program"
                                           : NULL;
    monitor->cause = cause ? cause : monitor->cause;
    return cause != NULL;
}
