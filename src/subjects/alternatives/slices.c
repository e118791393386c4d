#include "subjects/alternatives/slices.h"

#include "base/random.h"

/* Of two sizes, the grid has so many of each, and so many columns are searched too. */
enum { GRID_SIZES = 7, COLUMNS = 3, NEW_POINTS = 16 };

/* A threshold costs the most right beside it. */
static be_list with_thresholds(be_list sizes, const json_t *expect) {
    const json_t *range;
    BE_JSON_EACH(range, json_object_get(expect, "ranges")) {
        const uint64_t from = (uint64_t)json_integer_value(json_object_get(range, "from"));
        if (from > sizes.values[0])
            be_list_add(&sizes, from - 1), be_list_add(&sizes, from);
    }
    return sizes;
}

static void add_slices(json_t *slices, const be_alternatives *asked, unsigned axis, size_t count) {
    const be_list grid = be_list_thin(&asked->sizes[!axis], GRID_SIZES),
                  fixed = be_list_thin(&grid, count);
    for (size_t i = 0; i < fixed.count; i++) {
        const be_text group =
            be_textf("%s=%llu", asked->size_names[!axis], (unsigned long long)fixed.values[i]);
        json_array_append_new(
            slices, be_slice_to_json(&(be_slice){group.text, axis, fixed.values[i], false,
                                                 be_list_thin(&asked->sizes[axis], GRID_SIZES)}));
    }
}

/* One from each of equal stretches of both logarithmic axes. */
static void add_new_points(json_t *slices, const be_alternatives *asked, uint64_t seed) {
    be_random random = {.seed = ~seed};
    size_t order[NEW_POINTS] = {0};
    be_random_order(&random, order, NEW_POINTS);
    for (size_t i = 0; i < NEW_POINTS; i++) {
        uint64_t sizes[2];
        for (size_t axis = 0; axis < 2; axis++) {
            const be_list *all = &asked->sizes[axis];
            const double low = (double)all->values[0], high = (double)all->values[all->count - 1],
                         along =
                             ((double)(axis ? order[i] : i) + be_random_unit(&random)) / NEW_POINTS;
            sizes[axis] = (uint64_t)round(low * pow(high / low, along));
        }
        const be_text group = be_textf("new point %zu: %s=%llu", i + 1, asked->size_names[0],
                                       (unsigned long long)sizes[0]);
        json_array_append_new(
            slices, be_slice_to_json(&(be_slice){group.text, 1, sizes[0], true, {1, {sizes[1]}}}));
    }
}

json_t *be_plan_slices(const be_alternatives *asked, uint64_t seed) {
    if (!asked->size_names[1])
        return json_pack(
            "[o]", be_slice_to_json(&(be_slice){
                       .group = "", .sizes = with_thresholds(asked->sizes[0], asked->expect)}));
    json_t *slices = json_array();
    add_slices(slices, asked, 1, GRID_SIZES);
    add_slices(slices, asked, 0, COLUMNS);
    add_new_points(slices, asked, seed);
    return slices;
}

be_program be_program_along(const be_alternatives *asked, const be_slice *slice) {
    be_program program = asked->program;
    program.sizes = slice->sizes;
    program.size_name = asked->size_names[slice->axis];
    program.space = json_copy(program.space);
    if (slice->fixed)
        json_array_append_new(
            program.space, json_pack("{ss s[o]}", "name", asked->size_names[!slice->axis], "values",
                                     json_sprintf("%llu", (unsigned long long)slice->fixed)));
    return program;
}
