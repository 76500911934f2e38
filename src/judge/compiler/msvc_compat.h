/* Declares what Visual C++ and old MinGW provide. It is included before the source. */
#pragma GCC system_header
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <cstdio>
#elif __STDC_VERSION__ > 201710
#include <stdbool.h>
#endif

/* Other C libraries use these names for functions. */
#define index index_
#define y0 y0_
#define y1 y1_

#define __int64 long long
typedef char _TCHAR;
#define _tmain main
#ifndef __cdecl
#define __cdecl
#endif
#define printf_s printf
#define scanf_s scanf_with_sizes
#define gets_s gets_with_size
#ifndef _countof
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* A buffer size follows the pointer for %s, %c or %[. A string that does not fit is an error. */
static int scanf_with_sizes(const char *format, ...) {
    void *out[16] = {0};
    unsigned sizes[16] = {0};
    const char *cursor = format;
    int count = 0, i;
    va_list arguments;
    va_start(arguments, format);
    while (count < 16 && (cursor = strchr(cursor, '%'))) {
        int is_stored = cursor[1] != '*' && cursor[1] != '%';
        cursor += 1 + strspn(cursor + 1, "*0123456789hlLjzt");
        if (is_stored) out[count++] = va_arg(arguments, void *);
        if (is_stored && *cursor == 'c') (void)va_arg(arguments, unsigned);
        if (is_stored && strchr("s[", *cursor)) sizes[count - 1] = va_arg(arguments, unsigned);
        cursor += *cursor == '[' ? strcspn(cursor, "]") : *cursor != 0;
    }
    va_end(arguments);
    count = scanf(format, out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7], out[8],
                  out[9], out[10], out[11], out[12], out[13], out[14], out[15]);
    for (i = 0; i < count; i++)
        if (sizes[i] && strlen((char *)out[i]) >= sizes[i]) return *(char *)out[i] = 0, i;
    return count;
}

/* Reads a line without its newline. As in Visual C++, a line that does not fit aborts. */
static char *gets_with_size(char *buffer, size_t size) {
    size_t length = 0;
    int character;
    while ((character = getchar()) != EOF && character != '\n') {
        if (length + 1 >= size) abort();
        buffer[length++] = character;
    }
    buffer[length] = 0;
    return character == EOF && length == 0 ? NULL : buffer;
}
#ifdef __cplusplus
template <size_t size> char *gets_with_size(char (&buffer)[size]) {
    return gets_with_size(buffer, size);
}
#endif
