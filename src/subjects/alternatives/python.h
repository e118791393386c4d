/* The client for Python, which is built into the program so that the two always match. */
#ifndef BE_SUBJECTS_ALTERNATIVES_PYTHON_H
#define BE_SUBJECTS_ALTERNATIVES_PYTHON_H

#include "base/text.h"

/* Gives a name under which an interpreter can read it, for as long as this process lives. */
be_status be_python_client(be_text *path, be_error *error);

#endif
