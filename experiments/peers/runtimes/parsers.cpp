/* The standard libraries' parsers, made to give atoi's answers on the generated records. */
#include "peer.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

template <typename Parse> static const char *parse_all(const be_job *job, Parse parse) {
    const auto *text = static_cast<const char *>(job->buffers[0]);
    const auto *starts = static_cast<const uint32_t *>(job->buffers[1]);
    auto *values = static_cast<int32_t *>(job->buffers[2]);
    for (uint64_t i = 0, count = job->size; i < count; i++)
        values[i] = int32_t(
            std::clamp<long>(parse(text + starts[i], text + starts[i + 1]), INT32_MIN, INT32_MAX));
    return nullptr;
}

static const char *by_strtol(const be_peer_call *call) {
    return parse_all(
        call->job, [](const char *begin, const char *) { return std::strtol(begin, nullptr, 10); });
}

static const char *by_from_chars(const be_peer_call *call) {
    return parse_all(call->job, [](const char *begin, const char *end) {
        long value = 0;
        std::from_chars(begin + (*begin == '+'), end, value);
        return value;
    });
}

BE_PEER(with_strtol) = {nullptr, by_strtol};
BE_PEER(with_from_chars) = {nullptr, by_from_chars};
