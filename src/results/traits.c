#include "results/traits.h"

static const struct {
    const char *name, *key;
    enum { HEADER, MACHINE, GPU } place;
} traits[] = {
    {"host", "host", MACHINE},
    {"CPU", "model", MACHINE},
    {"usable CPUs", "usable_cpus", MACHINE},
    {"cores", "cores", MACHINE},
    {"NUMA nodes", "numa_nodes", MACHINE},
    {"CPU limit", "limited_by", MACHINE},
    {"CPU quota", "quota_cpus", MACHINE},
    {"instruction set", "isa", MACHINE},
    {"governor", "governor", MACHINE},
    {"kernel", "kernel", MACHINE},
    {"GPU", "name", GPU},
    {"driver", "driver_release", GPU},
    {"driver's CUDA", "driver", GPU},
    {"CUDA runtime", "runtime", GPU},
    {"persistence mode", "persistence_mode", GPU},
    {"breakeven", "breakeven", HEADER},
    {"seed", "seed", HEADER},
};

static json_t *in_words(const json_t *value) {
    if (json_is_number(value))
        return json_sprintf(json_is_integer(value) ? "%.0f" : "%.5g", json_number_value(value));
    return json_string(json_is_string(value) ? json_string_value(value) : "none");
}

static json_t *traits_of(const json_t *header) {
    const json_t *machine = json_object_get(header, "machine");
    const json_t *const places[] = {header, machine,
                                    json_array_get(json_object_get(machine, "gpus"), 0)};
    json_t *words = json_object(), *value;
    for (size_t i = 0; i < BE_COUNT(traits); i++)
        json_object_set_new(words, traits[i].name,
                            in_words(json_object_get(places[traits[i].place], traits[i].key)));
    const char *name;
    json_object_foreach(json_object_get(header, "options"), name, value) {
        json_object_set_new(words, name, in_words(value));
    }
    return words;
}

json_t *be_differences(const json_t *headers) {
    json_t *runs = json_array(), *names = json_object(), *differences = json_array(), *each;
    BE_JSON_EACH(each, headers) {
        json_t *words = traits_of(each);
        json_object_update(names, words);
        json_array_append_new(runs, words);
    }
    const char *name;
    json_t *last;
    json_object_foreach(names, name, last) {
        json_t *values = json_array();
        bool differs = false;
        BE_JSON_EACH(each, runs) {
            json_t *value = json_object_get(each, name);
            differs |= !json_equal(value, last);
            json_array_append_new(values, value ? json_incref(value) : json_string("not given"));
        }
        if (differs)
            json_array_append_new(differences,
                                  json_pack("{ss sO}", "what", name, "values", values));
        json_decref(values);
    }
    json_decref(runs);
    json_decref(names);
    return differences;
}
