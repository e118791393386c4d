/* <breakeven/loop.h> for C++11, with a lambda or any other callable.
 *
 *     static breakeven::loop blur("blur");
 *     blur(count, [&](uint64_t begin, uint64_t end) { ... });
 *
 * The callable may take the worker as a third argument. It is not copied: all threads call the same
 * one at once. If it throws, on whichever thread, ranges that have not begun are dropped, and the
 * first exception is thrown on from the call.
 *
 * A reduction has the same bits on every call, as be_loop_reduce has:
 *
 *     double sum = site.reduce(count, 0.0, [&](uint64_t begin, uint64_t end) { return partial; },
 * std::plus<double>());
 *
 * Both may take the call's work after the count; see be_loop_for_work.
 *
 * A loop may also be a member or a local, though each new one has to learn from nothing. */
#ifndef BREAKEVEN_LOOP_HPP
#define BREAKEVEN_LOOP_HPP

#include <breakeven/loop.h>

#include <atomic>
#include <exception>
#include <type_traits>
#include <utility>
#include <vector>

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
        (*this)(count, 0, body);
    }

    template <class Body> void operator()(uint64_t count, uint64_t work, Body &&body) {
        using callable = typename std::remove_reference<Body>::type;
        static_assert(decltype(arguments_of(body, best()))::value != 0,
                      "a loop's body must be callable many times, as body(begin, end) or "
                      "body(begin, end, worker)");
        call<callable> state{body, {false}, nullptr};
        be_loop_for_work(&site_, count, work, run<callable>, &state);
        if (state.exception)
            std::rethrow_exception(state.exception);
    }

    template <class T, class Body, class Combine>
    T reduce(uint64_t count, T identity, Body &&body, Combine &&combine) {
        return reduce(count, 0, std::move(identity), body, combine);
    }

    template <class T, class Body, class Combine>
    T reduce(uint64_t count, uint64_t work, T identity, Body &&body, Combine &&combine) {
        const uint64_t blocks = be_loop_blocks(count, work), each = blocks ? count / blocks : 0,
                       longer = count - each * blocks;
        partials<T> all(blocks, identity);
        (*this)(blocks, work ? work : count, [&](uint64_t block, uint64_t end) {
            for (uint64_t begin = block * each + (block < longer ? block : longer); block < end;
                 block++) {
                const uint64_t next = begin + each + (block < longer);
                all.at[block].value = body(begin, next);
                begin = next;
            }
        });
        for (uint64_t block = 0; block < blocks; block++)
            identity = combine(std::move(identity), std::move(all.at[block].value));
        return identity;
    }

  private:
    /* A vector of bools would share its bytes among threads. */
    template <class T> struct partial { T value; };

    /* Numbers are kept on the stack. */
    template <class T, bool = std::is_scalar<T>::value && sizeof(T) <= 8> struct partials {
        partials(uint64_t blocks, const T &identity) : at(blocks, partial<T>{identity}) {
        }
        std::vector<partial<T>> at;
    };
    template <class T> struct partials<T, true> {
        partials(uint64_t, const T &) {
        }
        partial<T> at[BE_LOOP_MOST_BLOCKS];
    };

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
