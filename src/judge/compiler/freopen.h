/* Prints the file and line of the first call of `freopen` for TRACED_STREAM, and then traps.
   With msvcrt, standard error is buffered when it is a pipe, so it must be flushed. */
#include <stdio.h>
#ifdef __cplusplus
#include <cstdio>
#endif
#define freopen(name, mode, stream) freopen(name, mode, (stream) != TRACED_STREAM ? (stream) : \
    (fprintf(stderr, "\nfreopen %s:%d", __FILE__, __LINE__), fflush(stderr), __builtin_trap(), \
     (stream)))
