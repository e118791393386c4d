/* The release. Every other header includes this one. */
#ifndef BREAKEVEN_VERSION_H
#define BREAKEVEN_VERSION_H

#define BE_VERSION "0.3.0"
#define BE_VERSION_MAJOR 0
#define BE_VERSION_MINOR 3
#define BE_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/* BE_VERSION of the library that the program runs with, which may be later than its headers'. */
const char *be_version(void);

#ifdef __cplusplus
}
#endif

#endif
