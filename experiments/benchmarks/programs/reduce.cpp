/* The loop's reduction against per-worker sums on the same loop, in turns. */
#include <algorithm>
#include <breakeven/loop.hpp>
#include <chrono>
#include <functional>

template <class Call> static double time_of(uint64_t calls, Call call) {
    const auto start = std::chrono::steady_clock::now();
    for (uint64_t i = 0; i < calls; i++)
        call();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main() {
    enum { APART = 16, ROUNDS = 101 };
    breakeven::loop reducing, summing;
    std::vector<double> partials(APART * be_loop_workers());
    volatile double kept;
    printf("reduce over per-worker sums, for so many doubles:");
    for (uint64_t count = 100; count <= 10000000; count *= 10) {
        const std::vector<double> values(count, 0.1);
        const auto add = [&](uint64_t begin, uint64_t end) {
            double sum = 0;
            while (begin < end)
                sum += values[begin++];
            return sum;
        };
        const auto by_workers = [&] {
            summing(count, [&](uint64_t begin, uint64_t end, unsigned worker) {
                partials[APART * worker] += add(begin, end);
            });
            double sum = 0;
            for (size_t at = 0; at < partials.size(); at += APART)
                sum += partials[at], partials[at] = 0;
            kept = sum;
        };
        double ratios[ROUNDS];
        for (double &ratio : ratios)
            ratio = time_of(1 + 1000000 / count,
                            [&] { kept = reducing.reduce(count, 0.0, add, std::plus<double>()); }) /
                    time_of(1 + 1000000 / count, by_workers);
        std::sort(ratios, ratios + ROUNDS);
        printf(" %llu, %.2f;", static_cast<unsigned long long>(count), ratios[ROUNDS / 2]);
    }
    printf(" target 1.05\n");
}
