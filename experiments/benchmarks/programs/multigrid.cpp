/* Conjugate gradients with a multigrid cycle, on a square whose side is one under a power of two.
 * Each site sees every level's size, down to one cell. Usage: multigrid SIDE STEPS */
#include "loops.hpp"

#include <cmath>

namespace {

/* With a border of zeros. A loop runs over the inner rows' cells, and leaves the border alone. */
struct level {
    uint64_t width, cells;
    field inner, u, f, r;
    explicit level(uint64_t side)
        : width(side + 2), cells(side * width), inner(width * width), u(inner), f(inner), r(inner) {
        for (uint64_t i = width; i < width + cells; i++)
            inner[i] = i % width > 0 && i % width <= side;
    }
    double apply(const field &v, uint64_t i) const {
        return inner[i] * (4 * v[i] - v[i - 1] - v[i + 1] - v[i - width] - v[i + width]);
    }
};

template <int Site> void smooth(level &l) {
    each(l.cells,
         [&](uint64_t i) { l.r[i + l.width] = l.f[i + l.width] - l.apply(l.u, i + l.width); });
    each(l.cells, [&](uint64_t i) { l.u[i + l.width] += 0.2 * l.r[i + l.width]; });
}

void cycle(level *l, const level *last) {
    const uint64_t w = l->width;
    each(l->cells, [&](uint64_t i) { l->u[i + w] = 0.2 * l->f[i + w]; });
    smooth<0>(*l);
    if (l != last) {
        level &c = l[1];
        each(l->cells, [&](uint64_t i) { l->r[i + w] = l->f[i + w] - l->apply(l->u, i + w); });
        each(c.cells, [&](uint64_t i) {
            if (c.inner[i += c.width] == 0)
                return;
            const double *r = &l->r[2 * (i / c.width) * w + 2 * (i % c.width)], *up = r - w,
                         *down = r + w;
            c.f[i] = r[0] + (r[-1] + r[1] + up[0] + down[0]) / 2 +
                     (up[-1] + up[1] + down[-1] + down[1]) / 4;
        });
        cycle(&c, last);
        each(l->cells, [&](uint64_t i) {
            const uint64_t row = (i += w) / w, column = i % w,
                           right = (column + 1) / 2 - column / 2;
            const double *up = &c.u[row / 2 * c.width + column / 2], *down = up + row % 2 * c.width;
            l->u[i] += l->inner[i] * (up[0] + up[right] + down[0] + down[right]) / 4;
        });
    }
    smooth<1>(*l), smooth<2>(*l);
}

} // namespace

int main(int argc, char **argv) {
    std::vector<level> levels;
    for (uint64_t side = argc == 3 ? strtoull(argv[1], nullptr, 10) : 0; side; side /= 2)
        levels.emplace_back(side);
    if (levels.empty())
        return 2;
    level &top = levels[0];
    const uint64_t w = top.width;
    field x(w * w), p(x), q(x);
    for (int step = 0, steps = atoi(argv[2]); step < steps; step++) {
        /* A new source keeps it from converging, as a time step would. */
        each(top.cells, [&](uint64_t i) {
            top.f[i + w] += top.inner[i + w] * std::sin(1e-3 * double(i + step));
        });
        cycle(&top, &levels.back());
        const double along = sum(top.cells, [&](uint64_t i) { return top.u[i + w] * q[i + w]; }),
                     before = sum(top.cells, [&](uint64_t i) { return p[i + w] * q[i + w]; });
        each(top.cells,
             [&](uint64_t i) { p[i + w] = top.u[i + w] - (step ? along / before : 0) * p[i + w]; });
        each(top.cells, [&](uint64_t i) { q[i + w] = top.apply(p, i + w); });
        const double length = sum(top.cells, [&](uint64_t i) { return top.f[i + w] * p[i + w]; }) /
                              sum(top.cells, [&](uint64_t i) { return p[i + w] * q[i + w]; });
        each(top.cells, [&](uint64_t i) { x[i + w] += length * p[i + w]; });
        each(top.cells, [&](uint64_t i) { top.f[i + w] -= length * q[i + w]; });
    }
    printf("%.4g\n", sum(top.cells, [&](uint64_t i) { return x[i + w] * x[i + w]; }));
}
