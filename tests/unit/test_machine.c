#include "runtime/machine/placement.h"
#include "runtime/machine/sysfs.h"
#include "tests/support/support.h"

#include <hwloc.h>
#include <stdlib.h>

static void assert_order(const be_topology *topology, be_pin pin, const char *expected) {
    unsigned order[64];
    be_place(topology, pin, order);
    be_text found = {""};
    for (unsigned i = 0; i < topology->cpu_count; i++)
        found = be_textf("%s%s%u", found.text, i ? " " : "", order[i]);
    assert_string_equal(found.text, expected);
}

static void assert_placements(const char *synthetic, const char *compact, const char *scatter) {
    be_topology topology;
    assert_ok(be_topology_load(&topology, synthetic, &error));
    assert_false(topology.real);
    assert_order(&topology, BE_PIN_COMPACT, compact);
    assert_order(&topology, BE_PIN_SCATTER, scatter);
    be_topology_free(&topology);
}

static void whole_cores_come_before_siblings(void **state) {
    assert_placements("pack:2 numa:1 core:2 pu:2", "0 2 4 6 1 3 5 7", "0 4 2 6 1 5 3 7");
    assert_placements("pack:1 numa:2 core:2 pu:2(indexes=0,4,1,5,2,6,3,7)", "0 1 2 3 4 5 6 7",
                      "0 2 1 3 4 6 5 7");
}

static void odd_topologies_are_placed(void **state) {
    assert_placements("pu:1", "0", "0");
    assert_placements("pu:3", "0 1 2", "0 1 2");
    assert_placements("pack:3 pu:2", "0 1 2 3 4 5", "0 2 4 1 3 5");
    assert_placements("core:2 pu:3", "0 3 1 4 2 5", "0 3 1 4 2 5");
    assert_placements("pack:2 [numa] [numa] core:2 pu:1", "0 1 2 3", "0 2 1 3");
}

static void caches_are_counted(void **state) {
    be_topology topology;
    assert_ok(be_topology_load(&topology, "pack:2 l3:1(size=8388608) l2:3(size=524288) core:1 pu:2",
                               &error));
    assert_int_equal(topology.cores, 6);
    assert_int_equal(topology.cache_count, 2);
    const be_cache expected[] = {{2, 6, 524288}, {3, 2, 8388608}};
    assert_memory_equal(topology.caches, expected, sizeof expected);
    be_topology_free(&topology);
}

typedef struct kind {
    const char *cpus, *name, *value;
} kind;

static void assert_kinds(const kind *kinds, const char *compact, const char *scatter) {
    hwloc_topology_t tree;
    hwloc_topology_init(&tree);
    hwloc_topology_set_synthetic(tree, "pack:2 numa:1 core:4 pu:1");
    hwloc_topology_load(tree);
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    for (; kinds->cpus; kinds++) {
        hwloc_bitmap_list_sscanf(set, kinds->cpus);
        struct hwloc_info_s info = {(char *)kinds->name, (char *)kinds->value};
        assert_int_equal(hwloc_cpukinds_register(tree, set, -1, 1, &info, 0), 0);
    }
    const be_path file = be_pathf("%s/machine.xml", scratch_folder().text);
    assert_int_equal(hwloc_topology_export_xml(tree, file.text, 0), 0);
    hwloc_bitmap_free(set);
    hwloc_topology_destroy(tree);
    setenv("HWLOC_XMLFILE", file.text, 1);
    be_topology topology;
    assert_ok(be_topology_load(&topology, NULL, &error));
    unsetenv("HWLOC_XMLFILE");
    assert_order(&topology, BE_PIN_COMPACT, compact);
    assert_order(&topology, BE_PIN_SCATTER, scatter);
    be_topology_free(&topology);
}

static void only_another_design_of_core_changes_the_order(void **state) {
    const char *const most = "FrequencyMaxMHz", *const plain = "0 1 2 3 4 5 6 7",
                      *const spread = "0 4 1 5 2 6 3 7";
    assert_kinds(
        (kind[]){{"2,5", most, "5000"}, {"3", most, "4900"}, {"0,1,4,6,7", most, "4700"}, {0}},
        plain, spread);
    assert_kinds(
        (kind[]){{"0,1,4,5", most, "3000"}, {"6", most, "5000"}, {"2,3,7", most, "4800"}, {0}},
        "2 3 6 7 0 1 4 5", "2 6 3 7 0 4 1 5");
    /* hwloc ranks neither of these, and keeps the order in which they came. */
    assert_kinds((kind[]){{"4-7", "LinuxCapacity", "1024"}, {"0-3", "LinuxCapacity", "400"}, {0}},
                 "4 5 6 7 0 1 2 3", "4 5 6 7 0 1 2 3");
    assert_kinds((kind[]){{"0,5", "Batch", "a"}, {"1-4,6,7", "Batch", "b"}, {0}}, plain, spread);
}

static void an_unreadable_xml_file_is_named(void **state) {
    const be_path folder = scratch_folder();
    write_file(folder.text, "cut.xml", "<topology");
    const char *const cases[][2] = {
        {"absent.xml", "absent.xml, which HWLOC_XMLFILE names: No such file"},
        {"cut.xml", "cut.xml, which HWLOC_XMLFILE names: it is not XML"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_topology topology;
        setenv("HWLOC_XMLFILE", be_pathf("%s/%s", folder.text, cases[i][0]).text, 1);
        assert_fails(be_topology_load(&topology, NULL, &error), BE_FAILED, cases[i][1]);
        unsetenv("HWLOC_XMLFILE");
    }
}

/* Two slow cores (CPUs 0 and 2), then two fast ones with SMT, of which the cpuset hides CPU 4. */
static void fast_cores_come_first_in_a_lopsided_cpuset(void **state) {
    hwloc_topology_t tree;
    hwloc_topology_init(&tree);
    hwloc_topology_set_flags(tree, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_topology_set_synthetic(tree, "core:4 pu:2");
    hwloc_topology_load(tree);
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, "0-3");
    assert_int_equal(hwloc_cpukinds_register(tree, set, 0, 0, NULL, 0), 0);
    hwloc_bitmap_list_sscanf(set, "4-7");
    assert_int_equal(hwloc_cpukinds_register(tree, set, 1, 0, NULL, 0), 0);
    hwloc_bitmap_list_sscanf(set, "0,2,5-7");
    assert_int_equal(hwloc_topology_allow(tree, set, NULL, HWLOC_ALLOW_FLAG_CUSTOM), 0);
    const be_path file = be_pathf("%s/machine.xml", scratch_folder().text);
    assert_int_equal(hwloc_topology_export_xml(tree, file.text, 0), 0);
    hwloc_bitmap_free(set);
    hwloc_topology_destroy(tree);

    setenv("HWLOC_XMLFILE", file.text, 1);
    be_machine machine = {0};
    assert_ok(be_topology_load(&machine.topology, NULL, &error));
    unsetenv("HWLOC_XMLFILE");
    assert_order(&machine.topology, BE_PIN_COMPACT, "5 6 0 2 7");
    be_machine_apply_limits(&machine, 8);
    assert_int_equal(machine.usable_cpus, 5);
    assert_string_equal(machine.limited_by, "cpuset");
    be_machine_free(&machine);
}

static void the_tightest_v2_ancestor_counts(void **state) {
    const be_path root = scratch_folder();
    write_file(root.text, "proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable: 8000000 kB\n");
    write_file(root.text, "proc/self/cgroup", "0::/jobs/mine\n");
    write_file(root.text, "proc/self/mountinfo",
               "30 1 0:2 / /cg rw shared:4 - cgroup2 cgroup2 rw\n");
    write_file(root.text, "cg/jobs/cpu.max", "125000 50000\n");
    write_file(root.text, "cg/jobs/mine/cpu.max", "400000 100000\n");
    write_file(root.text, "cg/cpu.max", "max 100000\n");
    write_file(root.text, "cg/jobs/memory.max", "max\n");
    write_file(root.text, "cg/jobs/mine/memory.max", "1000000\n");
    write_file(root.text, "cg/jobs/mine/memory.current", "600000\n");
    write_file(root.text, "cg/jobs/mine/memory.stat",
               "anon 1\ninactive_file 200000\nactive_file 50000\n");
    be_machine machine = {.topology = {.online_cpus = 8, .cpuset_cpus = 8, .cpu_count = 4}};
    be_limits_read(&machine.limits, root.text);
    assert_near(machine.limits.quota_cpus, 2.5, 0);
    const char *const counters[][2] = {{"cg/jobs/cpu.stat", "nr_periods 9\nnr_throttled 1\n"},
                                       {"cg/jobs/mine/cpu.stat", "nr_throttled 1\n"},
                                       {"cg/cpu.stat", "nr_throttled 1\n"},
                                       {"cg/jobs/mine/cpu.stat.local", "throttled_usec 1\n"}};
    write_file(root.text, "cpu.stat", "nr_throttled 50\n");
    for (size_t i = 0; i < BE_COUNT(counters); i++) {
        write_file(root.text, counters[i][0], counters[i][1]);
        assert_near(be_throttling_read(&machine.limits), i + 1, 0);
    }
    assert_int_equal(machine.limits.memory_bytes, 650000);
    be_machine_apply_limits(&machine, 4);
    assert_int_equal(machine.usable_cpus, 2);
    assert_string_equal(machine.limited_by, "quota");
}

static void a_v1_container_sees_only_its_own_group(void **state) {
    const be_path root = scratch_folder();
    write_file(root.text, "proc/meminfo", "MemAvailable: 4096 kB\n");
    write_file(root.text, "proc/self/cgroup",
               "5:cpuset:/other\n4:cpu,cpuacct:/box/7\n3:memory:/box/7\n");
    write_file(root.text, "proc/self/mountinfo",
               "31 1 0:3 /box/7 /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
               "32 1 0:4 /box/7 /cg/memory ro - cgroup cgroup rw,memory\n");
    write_file(root.text, "cg/cpu/cpu.cfs_quota_us", "50000\n");
    write_file(root.text, "cg/cpu/cpu.cfs_period_us", "100000\n");
    write_file(root.text, "cg/memory/memory.limit_in_bytes", "9223372036854771712\n");
    be_machine machine = {.topology = {.online_cpus = 8, .cpuset_cpus = 8, .cpu_count = 8}};
    be_limits_read(&machine.limits, root.text);
    assert_near(machine.limits.quota_cpus, 0.5, 0);
    assert_int_equal(machine.limits.memory_bytes, 4 << 20);
    assert_string_equal(machine.limits.memory_limited_by, "free memory");
    be_machine_apply_limits(&machine, 8);
    assert_int_equal(machine.usable_cpus, 1);
}

static void binding_never_widens_the_mask(void **state) {
    be_topology topology;
    assert_ok(be_topology_load(&topology, NULL, &error));
    const unsigned first = topology.cpus[0].os_index;
    be_topology_free(&topology);
    be_mask before;
    assert_true(be_mask_get(pthread_self(), &before));
    assert_true(be_bind(pthread_self(), first));
    assert_false(be_bind(pthread_self(), first + 1));
    assert_ok(be_topology_load(&topology, NULL, &error));
    assert_int_equal(topology.cpu_count, 1);
    be_topology_free(&topology);
    assert_true(be_mask_set(pthread_self(), &before));
}

/* Two packages, numbered in turns, of two cores with two threads. One core is weak, and CPU 0 is
 * not allowed. */
static void the_kernels_files_give_whole_fast_cores_first(void **state) {
    const be_path root = scratch_folder();
    be_mask mask = {0};
    for (unsigned cpu = 1; cpu < 8; cpu++) {
        const be_path folder = be_pathf("%s/sys/devices/system/cpu/cpu%u", root.text, cpu);
        write_file(folder.text, "topology/physical_package_id", be_textf("%u\n", cpu % 2).text);
        write_file(folder.text, "topology/thread_siblings_list",
                   be_textf("%u,%u\n", cpu % 4, cpu % 4 + 4).text);
        write_file(folder.text, "cpu_capacity",
                   cpu % 4 == 2 ? "400\n"
                   : cpu % 4    ? "1024\n"
                                : "980\n");
        CPU_SET_S(cpu, sizeof mask, mask.sets);
    }
    be_topology topology;
    unsigned order[7];
    assert_true(be_topology_read(&topology, &mask, root.text));
    be_place(&topology, BE_PIN_COMPACT, order);
    assert_memory_equal(order, ((unsigned[]){4, 1, 3, 2, 5, 7, 6}), sizeof order);
    be_topology_free(&topology);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_cores_come_before_siblings),
        cmocka_unit_test(odd_topologies_are_placed),
        cmocka_unit_test(caches_are_counted),
        cmocka_unit_test(only_another_design_of_core_changes_the_order),
        cmocka_unit_test(an_unreadable_xml_file_is_named),
        cmocka_unit_test(fast_cores_come_first_in_a_lopsided_cpuset),
        cmocka_unit_test(the_tightest_v2_ancestor_counts),
        cmocka_unit_test(a_v1_container_sees_only_its_own_group),
        cmocka_unit_test(binding_never_widens_the_mask),
        cmocka_unit_test(the_kernels_files_give_whole_fast_cores_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
