/* Just enough of the topology to place threads, read from the kernel's files. Loading hwloc opens
 * its plug-ins and takes its locks, which a fork or an exit on another thread can break. */
#ifndef BE_RUNTIME_MACHINE_SYSFS_H
#define BE_RUNTIME_MACHINE_SYSFS_H

#include "runtime/machine/mask.h"
#include "runtime/machine/topology.h"

/* It has only the CPUs of the mask. root is "" for this machine, or a folder that imitates /sys.
 * False without memory. */
bool be_topology_read(be_topology *topology, const be_mask *mask, const char *root);

#endif
