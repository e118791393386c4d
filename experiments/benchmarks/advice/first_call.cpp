// A program that sums its floats once. It prints how many ns that took, with the threads' start.
// Usage: first_call serial|spawn|pool|openmp|tbb SIZE
#include <breakeven/pool.h>

#include <tbb/parallel_for.h>

#include <chrono>
#include <cstdio>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

namespace {

struct job {
    std::vector<float> items;
    std::vector<double> sums; // one for each thread

    void sum_part(size_t part) {
        float *const first = items.data() + items.size() * part / sums.size();
        sums[part] =
            std::accumulate(first, items.data() + items.size() * (part + 1) / sums.size(), 0.0);
    }
};

void on_pool(job &work) {
    be_pool *pool = nullptr;
    be_error error;
    if (be_pool_create(nullptr, &pool, &error) != BE_OK)
        return;
    be_pool_for(
        pool, 0, work.sums.size(), 1,
        [](void *context, uint64_t begin, uint64_t end, unsigned) {
            for (uint64_t part = begin; part < end; part++)
                static_cast<job *>(context)->sum_part(part);
        },
        &work);
}

void on_new_threads(job &work) {
    std::vector<std::thread> threads;
    for (size_t part = 1; part < work.sums.size(); part++)
        threads.emplace_back(&job::sum_part, &work, part);
    work.sum_part(0);
    for (std::thread &thread : threads)
        thread.join();
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    const std::string way = argv[1];
    const size_t parts = way == "serial" ? 1 : std::thread::hardware_concurrency();
    job work = {std::vector<float>(std::stoul(argv[2]), 1), std::vector<double>(parts)};
    const auto start = std::chrono::steady_clock::now();
    if (way == "pool") {
        on_pool(work);
    } else if (way == "tbb") {
        tbb::parallel_for(size_t{0}, parts, [&](size_t part) { work.sum_part(part); });
    } else if (way == "openmp") {
#pragma omp parallel for
        for (size_t part = 0; part < parts; part++)
            work.sum_part(part);
    } else {
        on_new_threads(work);
    }
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    printf("%.0f\n", took.count());
    return std::accumulate(work.sums.begin(), work.sums.end(), 0.0) !=
           static_cast<double>(work.items.size());
}
