/* <breakeven/loop.h> for C++11, with a lambda or any other callable.
 *
 *     static breakeven::loop blur("blur");
 *     blur(count, [&](uint64_t begin, uint64_t end) { ... });
 *
 * The callable may take the worker as a third argument. It is not copied: all threads call the same
 * one at once. If it throws, on whichever thread, ranges that have not begun are dropped, and the
 * first exception is thrown on from the call.
 *
 * A loop may also be a member or a local, though each new one has to learn from nothing. */
#ifndef BREAKEVEN_LOOP_HPP
#define BREAKEVEN_LOOP_HPP

#include <breakeven/loop.h>

#include <atomic>
#include <exception>
#include <type_traits>
#include <utility>

namespace breakeven {

class loop {
  public:
    constexpr explicit loop(const char *name = nullptr) : site_ BE_LOOP_INIT(name) {
    }
    loop(loop &&other) noexcept : site_(other.site_) {
        other.site_.state = nullptr;
    }
    loop &operator=(loop &&other) noexcept {
        std::swap(site_, other.site_);
        return *this;
    }
    ~loop() {
        be_loop_end(&site_);
    }

    template <class Body> void operator()(uint64_t count, Body &&body) {
        using callable = typename std::remove_reference<Body>::type;
        static_assert(decltype(arguments_of(body, best()))::value != 0,
                      "a loop's body must be callable many times, as body(begin, end) or "
                      "body(begin, end, worker)");
        call<callable> state{body, {false}, nullptr};
        be_loop_for(&site_, count, run<callable>, &state);
        if (state.exception)
            std::rethrow_exception(state.exception);
    }

  private:
    template <class Body> struct call {
        Body &body;
        std::atomic<bool> failed;
        std::exception_ptr exception;
    };

    /* How many arguments a body takes, the more the better. */
    template <int Count> using takes = std::integral_constant<int, Count>;
    struct worst {};
    struct good : worst {};
    struct best : good {};
    static uint64_t &item();
    static unsigned &worker();
    template <class Body>
    static auto arguments_of(Body &body, best)
        -> decltype(void(body(item(), item(), worker())), takes<3>());
    template <class Body>
    static auto arguments_of(Body &body, good) -> decltype(void(body(item(), item())), takes<2>());
    template <class Body> static takes<0> arguments_of(Body &, worst);

    template <class Body>
    static void invoke(Body &body, uint64_t begin, uint64_t end, unsigned worker, takes<3>) {
        (void)body(begin, end, worker);
    }
    template <class Body>
    static void invoke(Body &body, uint64_t begin, uint64_t end, unsigned, takes<2>) {
        (void)body(begin, end);
    }
    template <class Body> static void invoke(Body &, uint64_t, uint64_t, unsigned, takes<0>) {
    }

    /* Relaxed: the flag picks one writer, and the call's end publishes what that wrote. */
    template <class Body>
    static void run(void *context, uint64_t begin, uint64_t end, unsigned worker) {
        auto &state = *static_cast<call<Body> *>(context);
        try {
            if (!state.failed.load(std::memory_order_relaxed))
                invoke(state.body, begin, end, worker,
                       decltype(arguments_of(state.body, best()))());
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
