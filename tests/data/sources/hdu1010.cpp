// A correct solution. The tests inject bugs into it, and assert on its line numbers. They guard
// invalid operations with SANITIZED, so that no verdict depends on undefined behaviour.
#ifdef __OPTIMIZE__
#define SANITIZED 0
#else
#define SANITIZED 1
#endif
#include <cstdio>
#include <cstring>
#include <iostream>
using namespace std;

char maze[8][8];
int n, m, t;
bool found;

void search_walk(int row, int column, int remaining_moves) {
    if (found || remaining_moves < 0)
        return;
    if (row < 0 || row >= n || column < 0 || column >= m || maze[row][column] == 'X')
        return;
    if (maze[row][column] == 'D') { found = remaining_moves == 0; return; }
    maze[row][column] = 'X';
    for (int direction = 0; direction < 4; direction++)
        search_walk(row + (direction - 1) % 2, column + (direction - 2) % 2, remaining_moves - 1);
    maze[row][column] = '.';
}

#ifdef ONLINE_JUDGE
int main() {
    while (scanf("%d %d %d", &n, &m, &t) == 3 && n) {
        int start_index = 0, parity_sum = t;
        for (int row = 0; row < n; row++) {
            scanf("%s", maze[row]);
            for (int column = 0; column < m; column++) {
                if (maze[row][column] == 'S') start_index = 8 * row + column;
                if (strchr("SD", maze[row][column])) parity_sum += row + column;
            }
        }
        found = false;
        if (parity_sum % 2 == 0) search_walk(start_index / 8, start_index % 8, t);
        puts(found ? "YES" : "NO");
    }
    new int;  // A memory leak must not be reported as a finding.
}
#endif
