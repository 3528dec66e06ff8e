// The searches of arrays.py by hand, with the same method: breadth-first over 64-bit keys, with the
// children of 64 states hashed and prefetched at a time, in an open-addressed table that doubles.
// It reads a puzzle's name and numbers, and prints the states that it met and its seconds.
#include <sys/mman.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

using Key = uint64_t;
using Numbers = std::vector<int64_t>;

Numbers read() {
    size_t count;
    std::cin >> count;
    Numbers numbers(count);
    for (auto& each : numbers) std::cin >> each;
    return numbers;
}

Key* zeros(size_t count) {  // on huge pages, as NumPy's arrays are
    void* memory = mmap(0, 8 * count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#ifdef MADV_HUGEPAGE
    madvise(memory, 8 * count, MADV_HUGEPAGE);
#endif
    return (Key*)memory;
}

template <class Children, class IsGoal>
void search(Key start, Children children, IsGoal is_goal) {
    auto began = std::chrono::steady_clock::now();
    int bits = 16, depth = 0;
    Key *queue = zeros(1 << 27), *cells = zeros(1 << bits), found[64 * 256];
    auto home = [&](Key key) { return key * 0x9E3779B97F4A7C15 >> (64 - bits); };
    auto add = [&](Key key) {
        size_t cell = home(key);
        while (cells[cell] && cells[cell] != key + 1) cell = (cell + 1) & ((1ul << bits) - 1);
        bool is_new = !cells[cell];
        cells[cell] = key + 1;
        return is_new;
    };
    size_t head = 0, size = 0, level_end = 0;
    add(queue[size++] = start);
    bool solved = false;
    while (head < size && !solved) {
        if (head == level_end) level_end = size, depth++;
        Key* end = found;
        for (size_t last = std::min(level_end, head + 64); head < last;) end = children(queue[head++], end);
        if (size + (end - found) > (1ul << bits) * 7 / 10) {
            munmap(cells, 8ul << bits);
            cells = zeros(1ul << ++bits);
            for (size_t n = 0; n < size; n++) __builtin_prefetch(cells + home(queue[n + 32])), add(queue[n]);
        }
        for (Key* key = found; key < end; key++) __builtin_prefetch(cells + home(*key));
        for (Key* key = found; key < end; key++)
            if (add(*key)) solved |= is_goal(queue[size++] = *key);
    }
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
    printf("%d %zu %f\n", solved ? depth : -1, size, seconds.count());
}

Key pack(const Numbers& slots, int bits) {
    Key key = 0;
    for (size_t slot = 0; slot < slots.size(); slot++) key |= Key(slots[slot]) << bits * slot;
    return key;
}

void sokoban(Numbers start) {
    Numbers steps = read(), floor = read(), live = read(), targets = read();
    int slots = start.size();
    auto children = [&](Key key, Key* out) {
        for (int step : steps) {
            uint8_t state[8];
            memcpy(state, &key, 8);
            int at = state[0] += step, to = at + step, box = 1;
            while (box < slots && state[box] != at) box++;
            if (box < slots) {
                for (; box > 1 && state[box - 1] > to; box--) state[box] = state[box - 1];
                for (; box + 1 < slots && state[box + 1] <= to; box++) state[box] = state[box + 1];
                state[box] = to;
                if (!live[to] || state[box - 1] == to) continue;
                memcpy(out++, state, 8);
            } else if (floor[at]) {
                *out++ = key + step;
            }
        }
        return out;
    };
    search(pack(start, 8), children, [&](Key key) {
        for (int box = 1; box < slots; box++)
            if (!targets[key >> 8 * box & 255]) return false;
        return true;
    });
}

void rush_hour(Numbers start) {
    Numbers covers = read(), walls = read();
    int cars = start.size(), size = covers.size() / cars;
    auto children = [&](Key key, Key* out) {
        int64_t occupied = walls[0];
        for (int car = 0; car < cars; car++) occupied |= covers[car * size + (key >> 3 * car & 7)];
        for (int car = 0; car < cars; car++) {
            int64_t *cover = &covers[car * size], at = key >> 3 * car & 7, others = occupied ^ cover[at];
            for (int way : {1, -1})
                for (int to = at + way; 0 <= to && to < size && cover[to] && !(cover[to] & others); to += way)
                    *out++ = key + (Key(to - at) << 3 * car);
        }
        return out;
    };
    search(pack(start, 3), children, [&](Key key) { return !covers[(key & 7) + 1]; });
}

void hanoi(Numbers start) {
    int discs = start.size();
    auto children = [&](Key key, Key* out) {
        int top[4] = {discs, discs, discs, discs};
        for (int disc = discs - 1; disc >= 0; disc--) top[key >> 2 * disc & 3] = disc;
        for (int from = 0; from < 4; from++)
            for (int to = 0; to < 4; to++)
                if (top[from] < top[to]) *out++ = key ^ Key(from ^ to) << 2 * top[from];
        return out;
    };
    search(pack(start, 2), children, [&](Key key) { return key + 1 == Key(1) << 2 * discs; });
}

int main() {
    std::string name;
    std::cin >> name;
    (name == "sokoban" ? sokoban : name == "hanoi" ? hanoi : rush_hour)(read());
}
