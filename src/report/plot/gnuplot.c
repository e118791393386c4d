#include "report/plot/gnuplot.h"

#include "report/assets.h"

static const char *const endings[] = {"gp", "dat", "txt"};

static be_path path_of(const be_plot *plot, const char *ending) {
    return be_pathf("%s/%s.%s", plot->section->canvas->folder, plot->name.text, ending);
}

bool be_plot_open(be_plot *plot, be_section *section, const char *topic, const char *title) {
    if (!section->canvas->folder)
        return false;
    *plot =
        (be_plot){.section = section,
                  .title = title,
                  .name = be_safe_name(
                      be_textf("%.80s%s%s", *section->study->name ? section->study->name : "plot",
                               *topic ? "-" : "", topic)
                          .text)};
    for (size_t i = 0; i < BE_COUNT(plot->drafts); i++) {
        be_error error;
        const be_status status =
            be_draft_open(&plot->drafts[i], path_of(plot, endings[i]).text, &error);
        if (status != BE_OK) {
            be_canvas_trouble(section->canvas, status, &error);
            while (i--)
                be_draft_discard(&plot->drafts[i]);
            return false;
        }
    }
    plot->script = plot->drafts[0].stream;
    plot->data = plot->drafts[1].stream;
    plot->labels = plot->drafts[2].stream;
    fprintf(plot->script, "%s# To draw it: gnuplot %s.gp > %s.svg\nname = '%s'\nzoom = %s\n%s\n",
            BE_PLOT_SIGNATURE, plot->name.text, plot->name.text, plot->name.text,
            section->canvas->style.slides ? "1.7" : "1.0", be_common_gp);
    be_plot_label(plot, title);
    return true;
}

unsigned be_plot_label(be_plot *plot, const char *label) {
    /* The mark keeps a label from being empty, or from starting like a comment or a quotation. */
    fputc('>', plot->labels);
    /* gnuplot would end the label at a double quote. common.gp turns this character back into one.
     */
    for (; *label; label++)
        fputc(*label == '"' ? '\1' : (unsigned char)*label < ' ' ? ' ' : *label, plot->labels);
    fputc('\n', plot->labels);
    return ++plot->label_count;
}

int be_plot_shape(const char *colour, size_t index) {
    static const int shapes[] = {7, 5, 9, 13, 11, 15, 4, 8, 12, 10, 14};
    for (size_t i = 0; be_executors[i]; i++)
        index = strcmp(be_executors[i]->colour, colour) == 0 ? i : index;
    return shapes[index % BE_COUNT(shapes)];
}

void be_plot_close(be_plot *plot, const char *template) {
    be_canvas *canvas = plot->section->canvas;
    fprintf(plot->script, "\n%s", template);
    be_error error;
    be_status status = BE_OK;
    for (size_t i = 0; i < BE_COUNT(plot->drafts); i++)
        if (be_draft_publish(&plot->drafts[i], &error) != BE_OK)
            status = BE_FAILED;
    be_canvas_trouble(canvas, status, &error);
    canvas->queue = canvas->queue ? canvas->queue : json_array();
    if (status == BE_OK)
        json_array_append_new(canvas->queue,
                              json_pack("{ss sO s{ss so so*}}", "name", plot->name.text, "list",
                                        plot->section->plots, "entry", "file",
                                        be_textf("%s.svg", plot->name.text).text, "title",
                                        be_json_text(plot->title), "fresh",
                                        plot->section->is_fresh ? json_true() : NULL));
}
