/* <breakeven/between.h> for C++11, with lambdas.
 *
 *     using data = std::vector<int>;
 *     return breakeven::between<data>([](const uint64_t *size, uint64_t seed) { return ...; })
 *         .add("sort", [](data &v) { std::sort(v.begin(), v.end()); })
 *         .add("stable", [](data &v) { std::stable_sort(v.begin(), v.end()); })
 *         .answer([](data &v) { return be_answer{v.data(), v.size(), BE_ANSWER_INT32}; })
 *         .run();
 *
 * An exception ends the alternative's process, and is reported as its failure. */
#ifndef BREAKEVEN_BETWEEN_HPP
#define BREAKEVEN_BETWEEN_HPP

#include <breakeven/between.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace breakeven {

template <class Data> class between {
  public:
    explicit between(std::function<Data(const uint64_t *size, uint64_t seed)> setup)
        : setup_(std::move(setup)) {
    }

    between &add(std::string name, std::function<void(Data &)> body) {
        if (names_.size() == 12)
            throw std::length_error("breakeven::between takes at most 12 alternatives");
        names_.push_back(std::move(name));
        bodies_.push_back(std::move(body));
        return *this;
    }

    between &answer(std::function<be_answer(Data &)> of) {
        answer_ = std::move(of);
        return *this;
    }

    int run() {
        static void (*const calls[])(void *) = {call<0>, call<1>, call<2>,  call<3>,
                                                call<4>, call<5>, call<6>,  call<7>,
                                                call<8>, call<9>, call<10>, call<11>};
        std::vector<be_alternative> all(names_.size() + 1);
        for (size_t i = 0; i < names_.size(); i++)
            all[i] = {names_[i].c_str(), calls[i]};
        be_between_options options = BE_BETWEEN_OPTIONS_INIT;
        options.setup = [](const uint64_t *size, uint64_t seed) -> void * {
            return new Data(running()->setup_(size, seed));
        };
        options.teardown = [](void *data) { delete static_cast<Data *>(data); };
        if (answer_)
            options.answer = [](void *data) {
                return running()->answer_(*static_cast<Data *>(data));
            };
        running() = this;
        return be_between(all.data(), &options);
    }

  private:
    /* The C interface passes only the data, and a process runs one race. */
    static between *&running() {
        static between *race;
        return race;
    }

    template <int Index> static void call(void *data) {
        running()->bodies_[Index](*static_cast<Data *>(data));
    }

    std::function<Data(const uint64_t *, uint64_t)> setup_;
    std::function<be_answer(Data &)> answer_;
    std::vector<std::string> names_;
    std::vector<std::function<void(Data &)>> bodies_;
};

} // namespace breakeven

#endif
