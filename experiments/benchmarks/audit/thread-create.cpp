/* New threads for every few rows, against OpenMP's pool. */
#include "work.h"

#include <thread>
#include <vector>

int main() {
    const int threads = count_threads();
    std::vector<uint64_t> rows(16000);
    for (size_t first = 0; first < rows.size(); first += threads) {
        const auto fill = [&](int i) { rows[first + i] = work(first + i, 5000); };
        if (MENDED) {
#pragma omp parallel for num_threads(threads)
            for (int i = 0; i < threads; i++)
                fill(i);
            continue;
        }
        std::vector<std::thread> team;
        for (int i = 0; i < threads; i++)
            team.emplace_back(fill, i); /* planted */
        for (std::thread &thread : team)
            thread.join();
    }
    return print(rows[0] ^ rows.back());
}
