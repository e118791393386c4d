/* An explicit solver for a tube of gas, with five materials of unlike size and cost. It has 39
 * loops over shared arrays. Usage: solver CELLS STEPS */
#include "loops.hpp"

#include <algorithm>
#include <cmath>

namespace {

struct tube {
    uint64_t cells;
    field x, speed, force, volume, squeeze, energy, pressure, viscosity, sound;
    double step = 1e-3;
};

/* Each material has loops of its own, as it has in codes that are generated or written out. */
template <int Kind> void update_material(tube &t, uint64_t first, uint64_t count) {
    static field density(count), ratio(count);
    double *const energy = &t.energy[first], *const pressure = &t.pressure[first];
    each(count, [&](uint64_t i) { density[i] = 1 / t.volume[first + i]; });
    each(count, [&](uint64_t i) {
        ratio[i] = 0.4;
        for (int turn = 0; turn < Kind * Kind; turn++)
            ratio[i] = 0.4 + 0.01 * std::log1p(ratio[i] * density[i]);
    });
    each(count, [&](uint64_t i) {
        energy[i] -= (pressure[i] + t.viscosity[first + i]) * t.squeeze[first + i] * t.step;
    });
    each(count, [&](uint64_t i) { energy[i] = std::max(energy[i], 1e-9); });
    each(count, [&](uint64_t i) { pressure[i] = ratio[i] * density[i] * energy[i]; });
    each(count, [&](uint64_t i) {
        t.sound[first + i] = std::sqrt((1 + ratio[i]) * pressure[i] / density[i]);
    });
}

double advance(tube &t) {
    const uint64_t n = t.cells;
    each(n - 1, [&](uint64_t i) {
        t.force[i + 1] = t.pressure[i] + t.viscosity[i] - t.pressure[i + 1] - t.viscosity[i + 1];
    });
    each(n + 1, [&](uint64_t i) { t.speed[i] += t.force[i] * t.step; });
    each(n + 1, [&](uint64_t i) { t.x[i] += t.speed[i] * t.step; });
    each(n, [&](uint64_t i) { t.volume[i] = t.x[i + 1] - t.x[i]; });
    each(n, [&](uint64_t i) { t.squeeze[i] = t.speed[i + 1] - t.speed[i]; });
    each(n, [&](uint64_t i) {
        const double inward = std::min(t.squeeze[i], 0.0);
        t.viscosity[i] = (2 * inward * inward - 0.3 * t.sound[i] * inward) / t.volume[i];
    });
    update_material<0>(t, 0, n / 2);
    update_material<1>(t, n / 2, n / 4);
    update_material<2>(t, n / 2 + n / 4, n / 8);
    update_material<3>(t, n / 2 + n / 4 + n / 8, n / 16);
    update_material<4>(t, n / 2 + n / 4 + n / 8 + n / 16, n - n / 2 - n / 4 - n / 8 - n / 16);
    t.step = 0.05 * double(n) / sum(n, [&](uint64_t i) { return t.sound[i] / t.volume[i]; });
    return sum(n, [&](uint64_t i) { return t.energy[i]; }) +
           sum(n + 1, [&](uint64_t i) { return t.speed[i] * t.speed[i] / 2; });
}

} // namespace

int main(int argc, char **argv) {
    const uint64_t n = argc == 3 ? strtoull(argv[1], nullptr, 10) : 0;
    if (n < 16)
        return 2;
    tube t{n,        field(n + 1), field(n + 1), field(n + 1), field(n),
           field(n), field(n),     field(n),     field(n),     field(n)};
    for (uint64_t i = 0; i < n; i++)
        t.x[i + 1] = double(i + 1), t.energy[i] = i < n / 2 ? 2.5 : 1;
    double energy = 0;
    for (int steps = atoi(argv[2]); steps > 0; steps--)
        energy = advance(t);
    printf("%.6g\n", energy);
}
