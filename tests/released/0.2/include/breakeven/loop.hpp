/* <breakeven/loop.h> for C++11, with a lambda.
 *
 *     static breakeven::loop blur("blur");
 *     blur(count, [&](uint64_t begin, uint64_t end) { ... });
 *
 * The lambda may take the worker as a third argument. If it throws, on whichever thread, ranges
 * that have not begun are dropped, and the first exception is thrown on from the call. */
#ifndef BREAKEVEN_LOOP_HPP
#define BREAKEVEN_LOOP_HPP

#include <breakeven/loop.h>

#include <atomic>
#include <exception>

namespace breakeven {

class loop {
  public:
    constexpr explicit loop(const char *name = nullptr) : site_ BE_LOOP_INIT(name) {
    }
    loop(const loop &) = delete;
    loop &operator=(const loop &) = delete;

    template <class Body> void operator()(uint64_t count, const Body &body) {
        call<Body> state{body, {false}, nullptr};
        be_loop_for(&site_, count, run<Body>, &state);
        if (state.exception)
            std::rethrow_exception(state.exception);
    }

  private:
    template <class Body> struct call {
        const Body &body;
        std::atomic<bool> failed;
        std::exception_ptr exception;
    };

    template <class Body>
    static auto invoke(const Body &body, uint64_t begin, uint64_t end, unsigned worker, int)
        -> decltype(void(body(begin, end, worker))) {
        body(begin, end, worker);
    }

    template <class Body>
    static void invoke(const Body &body, uint64_t begin, uint64_t end, unsigned, long) {
        body(begin, end);
    }

    /* Relaxed: the flag picks one writer, and the call's end publishes what that wrote. */
    template <class Body>
    static void run(void *context, uint64_t begin, uint64_t end, unsigned worker) {
        auto &state = *static_cast<call<Body> *>(context);
        try {
            if (!state.failed.load(std::memory_order_relaxed))
                invoke(state.body, begin, end, worker, 0);
        } catch (...) {
            if (!std::current_exception())
                throw; /* the thread is being cancelled */
            if (!state.failed.exchange(true, std::memory_order_relaxed))
                state.exception = std::current_exception();
        }
    }

    be_loop site_;
};

} // namespace breakeven

#endif
