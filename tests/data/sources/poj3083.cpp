// A correct solution. The tests add mistakes to it.
#include <cstdio>
#include <cstring>
#include <queue>

const int ROW_STEP[] = {-1, 0, 1, 0}, COLUMN_STEP[] = {0, 1, 0, -1};
char maze[41][41];
bool is_queued[40][40];
int width, height;

struct State { int row, column, square_count; };

bool can_move(State state, int direction) {
    int row = state.row + ROW_STEP[direction], column = state.column + COLUMN_STEP[direction];
    return row >= 0 && row < height && column >= 0 && column < width && maze[row][column] != '#';
}

State move(State state, int direction) {
    State next = {state.row + ROW_STEP[direction], state.column + COLUMN_STEP[direction], state.square_count + 1};
    return next;
}

int follow_wall(State state, int turn) {
    for (int heading = 0; maze[state.row][state.column] != 'E'; state = move(state, heading))
        for (heading = (heading + turn) % 4; !can_move(state, heading);) heading = (heading + 4 - turn) % 4;
    return state.square_count;
}

int search(State start) {
    memset(is_queued, 0, sizeof is_queued);
    std::queue<State> queue;
    for (queue.push(start);; queue.pop()) {
        State state = queue.front();
        if (maze[state.row][state.column] == 'E') return state.square_count;
        for (int direction = 0; direction < 4; direction++) {
            State next = move(state, direction);
            if (!can_move(state, direction) || is_queued[next.row][next.column]) continue;
            is_queued[next.row][next.column] = true;
            queue.push(next);
        }
    }
}

int main() {
    int maze_count = 0;
    if (scanf("%d", &maze_count) != 1) return 1;
    while (maze_count-- && scanf("%d %d", &width, &height) == 2) {
        State start = {0, 0, 1};
        for (int row = 0; row < height && scanf("%s", maze[row]) == 1; row++)
            if (char *cell = strchr(maze[row], 'S')) start.row = row, start.column = cell - maze[row];
        printf("%d %d %d\n", follow_wall(start, 3), follow_wall(start, 1), search(start));
    }
}
