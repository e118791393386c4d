/* The client of `between` that races a student's pool against serial code, OpenMP and our pool. */
#ifndef BE_GRADE_RACE_H
#define BE_GRADE_RACE_H

/* The hidden command that starts it: breakeven grade-client POOL.so OPENMP.so THREADS even|uneven
 */
#define BE_RACE_COMMAND "grade-client"

enum { BE_RACE_SERIAL, BE_RACE_YOURS, BE_RACE_OPENMP, BE_RACE_REFERENCE, BE_RACE_WAYS };

/* Takes the four words after the command, and returns the status for main. */
int be_serve_race(char *const *words);

#endif
