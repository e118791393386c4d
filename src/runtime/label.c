#include "runtime/label.h"

#include "base/parse.h"
#include "runtime/executor.h"
#include "runtime/machine/placement.h"

/* The phrase's # stands for the count, and the noun after it is in the plural. */
static be_text fill_in(const char *phrase, unsigned count) {
    const char *hole = strchr(phrase, '#');
    if (!hole)
        return be_textf("%s", phrase);
    const int noun_length = (int)strlen(hole + 1), singular = count == 1 && noun_length > 0;
    return be_textf("%.*s%u%.*s", (int)(hole - phrase), phrase, count, noun_length - singular,
                    hole + 1);
}

be_text be_config_label(const be_config *config, be_label_form form) {
    const unsigned traits = be_config_traits(config);
    const bool threads = traits & BE_TAKES_THREADS, streams = traits & BE_TAKES_STREAMS,
               locked = be_memory_of(config) == BE_MEMORY_LOCKED,
               placed = traits & BE_TAKES_PLACEMENT && config->pin != BE_PIN_COMPACT;
    const char *phrase = be_executor_of(config)->phrase;
    if (form == BE_LABEL_SENTENCE && phrase) {
        const be_text who = fill_in(phrase, threads ? config->threads : config->streams);
        return streams && !locked ? be_textf("%s from %s memory", who.text, config->memory) : who;
    }
    be_text label = !config->executor ? fill_in("# threads", config->threads)
                    : threads         ? be_textf("%.64s of %u", config->executor, config->threads)
                                      : be_textf("%.64s", config->executor);
    if (streams)
        be_text_add(&label, ", %s", fill_in("# streams", config->streams).text);
    if (streams && !locked)
        be_text_add(&label, ", %s", config->memory);
    if (be_wait_of(config) != BE_WAIT_DEFAULT)
        be_text_add(&label, traits & BE_NEEDS_GPU ? ", wait: %s" : ", always %s", config->wait);
    if (be_launching_of(config) != BE_LAUNCH_DEFAULT)
        be_text_add(&label, ", launch: %s", config->launch);
    if (form == BE_LABEL_PATH && placed)
        be_text_add(&label, "/pin:%s", be_pin_names[config->pin]);
    if (form == BE_LABEL_PATH && config->chunk)
        be_text_add(&label, "/chunk:%llu", (unsigned long long)config->chunk);
    if (form != BE_LABEL_FULL)
        return label;
    if (placed)
        be_text_add(&label, config->pin == BE_PIN_NONE ? ", unpinned" : ", scattered");
    if (streams && locked)
        be_text_add(&label, ", pinned memory");
    if (config->chunk)
        be_text_add(&label, ", chunks of %s", be_format_count((double)config->chunk).text);
    return label;
}
