/* Two clauses are chosen together, by trying every first one with the best second one. A longer
 * rule keeps the start of the one before it, and chooses its last two anew. */
#include "stats/rule.h"

#include <stdlib.h>

enum { MOST_CLAUSES = 4 };

/* The plainest come first, and a later one has to be better by this share of the loss. */
static const int products[][2] = {{1, 1}, {1, 0}, {0, 1}, {2, 1}, {1, 2}, {1, -1}};
static const double plainer_margin = 0.05;

/* A rule is nearly as good as the longest if its mean and its worst regret are within these. */
static const double mean_margin = 1.015, worst_margin = 1.15;

static double product_of(const int *powers, be_size_pair sizes) {
    double product = 1;
    for (int axis = 0; axis < 2; axis++)
        for (int i = 0; i < abs(powers[axis]); i++)
            product = powers[axis] > 0 ? product * (double)sizes.at[axis]
                                       : product / (double)sizes.at[axis];
    return product;
}

static bool holds(const be_clause *clause, be_size_pair sizes) {
    return (product_of(clause->powers, sizes) < clause->threshold) == clause->below;
}

int be_rule_pick(const be_rule *rule, be_size_pair sizes) {
    for (size_t i = 0; i < rule->count; i++)
        if (holds(&rule->at[i], sizes))
            return rule->at[i].number;
    return rule->otherwise;
}

be_rule_regret be_rule_regret_on(const be_rule *rule, const be_rule_point *points, size_t count) {
    be_rule_regret regret = {.count = count, .mean = 1, .worst = 1};
    for (const be_rule_point *point = points; point < points + count; point++) {
        const double own = point->regrets[be_rule_pick(rule, point->sizes)];
        regret.mean *= pow(own, 1 / (double)count);
        if (own > regret.worst)
            regret.worst = own, regret.worst_at = point->sizes;
    }
    return regret;
}

/* The points, in the order of each product. */
typedef struct ranked {
    double product;
    const be_rule_point *point;
} ranked;

typedef struct fitting {
    size_t count;
    int alternatives;
    ranked *orders[BE_COUNT(products)];
    const be_rule_point *points;
    bool *taken; /* by an earlier clause */
} fitting;

/* What each alternative would lose on some points. The square weighs the worst cases more. */
typedef struct losses {
    double of[BE_MOST_ALTERNATIVES];
} losses;

static void add_loss(const fitting *f, losses *sum, const be_rule_point *point, double sign) {
    for (int i = 0; i < f->alternatives; i++)
        sum->of[i] += sign * (point->regrets[i] * point->regrets[i] - 1);
}

static int cheapest(const fitting *f, const losses *sum) {
    int best = 0;
    for (int i = 1; i < f->alternatives; i++)
        best = sum->of[i] < sum->of[best] ? i : best;
    return best;
}

static losses loss_of_rest(const fitting *f) {
    losses sum = {0};
    for (size_t i = 0; i < f->count; i++)
        if (!f->taken[i])
            add_loss(f, &sum, &f->points[i], 1);
    return sum;
}

/* The middle of the gap, in as few digits as keep it well inside. */
static double threshold_between(double low, double high) {
    const double middle = sqrt(low * high);
    for (int digits = 2; digits < 16; digits++) {
        const double unit = pow(10, floor(log10(middle)) + 1 - digits),
                     rounded =
                         (middle >= 1 && unit < 1 ? ceil(middle) : round(middle / unit) * unit);
        if (rounded > low && rounded <= high)
            return rounded;
    }
    return middle;
}

/* The end of a rule, and what it loses on the points that are left to it. */
typedef struct ending {
    size_t count;
    be_clause at[2];
    int otherwise;
    double loss;
} ending;

static bool beats(double loss, const ending *best, const int *powers) {
    const bool same = best->count && memcmp(best->at->powers, powers, sizeof best->at->powers) == 0;
    return loss < best->loss * (same ? 1 : 1 - plainer_margin) - 1e-9;
}

static ending best_single(const fitting *f) {
    const losses all = loss_of_rest(f);
    ending best = {.otherwise = cheapest(f, &all), .loss = all.of[cheapest(f, &all)]};
    for (size_t kind = 0; kind < BE_COUNT(products); kind++) {
        losses low = {0}, high = all;
        double last = 0;
        for (const ranked *next = f->orders[kind]; next < f->orders[kind] + f->count; next++) {
            if (f->taken[next->point - f->points])
                continue;
            const int under = cheapest(f, &low), over = cheapest(f, &high);
            const double loss = low.of[under] + high.of[over];
            if (last > 0 && next->product > last && beats(loss, &best, products[kind]))
                best = (ending){1,
                                {{{products[kind][0], products[kind][1]},
                                  false,
                                  threshold_between(last, next->product),
                                  over}},
                                under,
                                loss};
            add_loss(f, &low, next->point, 1), add_loss(f, &high, next->point, -1);
            last = next->product;
        }
    }
    return best;
}

/* The first clause takes points from one end of an order, one after another. */
static void try_first_clauses(fitting *f, size_t kind, bool below, ending *best) {
    bool own[f->count];
    memcpy(own, f->taken, sizeof own);
    losses first = {0};
    double last = 0;
    for (size_t i = 0; i < f->count; i++) {
        const ranked *next = &f->orders[kind][below ? i : f->count - 1 - i];
        if (f->taken[next->point - f->points])
            continue;
        const int number = cheapest(f, &first);
        if (last > 0 && next->product != last && first.of[number] < best->loss) {
            const ending rest = best_single(f);
            if (rest.count && beats(first.of[number] + rest.loss, best, products[kind]))
                *best = (ending){
                    2,
                    {{{products[kind][0], products[kind][1]},
                      below,
                      threshold_between(fmin(last, next->product), fmax(last, next->product)),
                      number},
                     rest.at[0]},
                    rest.otherwise,
                    first.of[number] + rest.loss};
        }
        add_loss(f, &first, next->point, 1);
        f->taken[next->point - f->points] = true;
        last = next->product;
    }
    memcpy(f->taken, own, sizeof own);
}

/* Keeps so many of the rule's clauses, and gives it the best ending of up to one or two. */
static be_rule with_ending(fitting *f, be_rule rule, size_t kept, bool two) {
    rule.count = BE_MIN(rule.count, kept);
    for (size_t i = 0; i < f->count; i++) {
        f->taken[i] = false;
        for (size_t k = 0; k < rule.count; k++)
            f->taken[i] |= holds(&rule.at[k], f->points[i].sizes);
    }
    ending best = best_single(f);
    for (size_t way = 0; two && way < 2 * BE_COUNT(products); way++)
        try_first_clauses(f, way / 2, way % 2, &best);
    for (size_t i = 0; i < best.count; i++)
        rule.at[rule.count++] = best.at[i];
    rule.otherwise = best.otherwise;
    return rule;
}

static be_rule simplest(fitting *f) {
    const losses all = loss_of_rest(f);
    be_rule rules[MOST_CLAUSES + 1] = {{.otherwise = cheapest(f, &all)}};
    for (size_t length = 1; length <= MOST_CLAUSES; length++)
        rules[length] = with_ending(f, rules[length - 1], length < 2 ? 0 : length - 2, length > 1);
    const be_rule_regret longest = be_rule_regret_on(&rules[MOST_CLAUSES], f->points, f->count);
    for (size_t length = 0; length < MOST_CLAUSES; length++) {
        const be_rule_regret own = be_rule_regret_on(&rules[length], f->points, f->count);
        if (own.mean <= mean_margin * longest.mean && own.worst <= worst_margin * longest.worst)
            return rules[length];
    }
    return rules[MOST_CLAUSES];
}

static int by_product(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    return (a->product > b->product) - (a->product < b->product);
}

be_status be_rule_fit(const be_rule_point *points, size_t count, int alternatives, be_rule *rule,
                      be_error *error) {
    fitting f = {.count = count,
                 .alternatives = alternatives,
                 .points = points,
                 .taken = calloc(count, sizeof *f.taken)};
    ranked *orders = calloc(count * BE_COUNT(products), sizeof *orders);
    const bool room = orders && f.taken;
    for (size_t kind = 0; room && kind < BE_COUNT(products); kind++) {
        f.orders[kind] = orders + kind * count;
        for (size_t i = 0; i < count; i++)
            f.orders[kind][i] = (ranked){product_of(products[kind], points[i].sizes), &points[i]};
        qsort(f.orders[kind], count, sizeof *orders, by_product);
    }
    if (room)
        *rule = simplest(&f);
    free(orders), free(f.taken);
    return room ? BE_OK : BE_NO_MEMORY(error);
}
