/* `getch` reads a key from the console, not from standard input. Here the key is always Enter. */
#pragma once
#pragma GCC system_header
static int getch(void) { return '\r'; }
static int _getch(void) { return '\r'; }
