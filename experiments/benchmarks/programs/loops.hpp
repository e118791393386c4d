/* each() and sum() for the benchmark's programs, on the runtime that a macro names. Every lambda
 * has a type of its own, and so a site of its own. THREADS in the environment gives the count. */
#ifndef BE_BENCHMARKS_PROGRAMS_LOOPS_HPP
#define BE_BENCHMARKS_PROGRAMS_LOOPS_HPP

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

using field = std::vector<double>;

inline int thread_count() {
    static const int count = getenv("THREADS") ? atoi(getenv("THREADS")) : 1;
    return count;
}

template <class Term> double add_up(uint64_t begin, uint64_t end, Term &term) {
    double total = 0;
    for (uint64_t i = begin; i < end; i++)
        total += term(i);
    return total;
}

template <class Body> void run_range(uint64_t begin, uint64_t end, Body &body) {
    for (uint64_t i = begin; i < end; i++)
        body(i);
}

#if defined(ON_LOOP)
#include <breakeven/loop.hpp>

template <class Body> void each(uint64_t count, Body body) {
    static breakeven::loop site;
    site(count, [&](uint64_t begin, uint64_t end) { run_range(begin, end, body); });
}

template <class Term> double sum(uint64_t count, Term term) {
    static breakeven::loop site;
    return site.reduce(
        count, 0.0, [&](uint64_t begin, uint64_t end) { return add_up(begin, end, term); },
        std::plus<double>());
}

#elif defined(ON_POOL)
#include <breakeven/pool.h>

inline be_pool *the_pool() {
    static be_pool *const pool = [] {
        be_pool_options options = BE_POOL_OPTIONS_INIT;
        options.threads = unsigned(thread_count());
        be_pool *made = nullptr;
        be_pool_create(&options, &made, nullptr);
        return made;
    }();
    return pool;
}

template <class Range> void on_pool(uint64_t count, Range range) {
    be_pool_for(
        the_pool(), 0, count, 0,
        [](void *context, uint64_t begin, uint64_t end, unsigned worker) {
            (*static_cast<Range *>(context))(begin, end, worker);
        },
        &range);
}

template <class Body> void each(uint64_t count, Body body) {
    on_pool(count, [&](uint64_t begin, uint64_t end, unsigned) { run_range(begin, end, body); });
}

template <class Term> double sum(uint64_t count, Term term) {
    enum { APART = 16 };
    static field partials(size_t(APART * thread_count()));
    on_pool(count, [&](uint64_t begin, uint64_t end, unsigned worker) {
        partials[APART * worker] = add_up(begin, end, term);
    });
    double total = 0;
    for (uint64_t worker = 0; worker < uint64_t(thread_count()) && worker < count; worker++)
        total += partials[APART * worker];
    return total;
}

#elif defined(ON_TBB)
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

using numbers = tbb::blocked_range<uint64_t>;

template <class Body> void each(uint64_t count, Body body) {
    tbb::parallel_for(numbers(0, count),
                      [&](numbers range) { run_range(range.begin(), range.end(), body); });
}

template <class Term> double sum(uint64_t count, Term term) {
    return tbb::parallel_reduce(
        numbers(0, count), 0.0,
        [&](numbers range, double total) {
            return total + add_up(range.begin(), range.end(), term);
        },
        std::plus<double>());
}

#else /* OpenMP, or without its flag serial code */

template <class Body> void each(uint64_t count, Body body) {
#pragma omp parallel for num_threads(thread_count())
    for (uint64_t i = 0; i < count; i++)
        body(i);
}

template <class Term> double sum(uint64_t count, Term term) {
    double total = 0;
#pragma omp parallel for num_threads(thread_count()) reduction(+ : total)
    for (uint64_t i = 0; i < count; i++)
        total += term(i);
    return total;
}
#endif

#endif
