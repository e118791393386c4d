#include "report/html/figure.h"

#include "report/html/page.h"
#include "report/plot/gnuplot.h"

#include <ctype.h>
#include <stdlib.h>

/* As plots/dots.gp lays its rows out. */
static void link_rows(FILE *out, const json_t *links) {
    const double top = 90, row = 26, height = top + row * (double)json_array_size(links) + 62;
    const json_t *link;
    BE_JSON_EACH(link, links) {
        fprintf(
            out,
            "<a href=#%s aria-label='The plot for row %zu' style='top:%.2f%%;height:%.2f%%'></a>",
            json_string_value(link), link_at + 1, 100 * (top + row * (double)link_at) / height,
            100 * row / height);
    }
}

static long width_of(FILE *svg) {
    static const char key[] = "viewBox=\"0 0 ";
    char start[512] = "";
    const char *found = fread(start, 1, sizeof start - 1, svg) ? strstr(start, key) : NULL;
    rewind(svg);
    return found ? strtol(found + strlen(key), NULL, 10) : 1000;
}

/* A source set ends at a space, so there spaces are encoded too. */
static void write_address(FILE *out, FILE *svg, const char *space) {
    fputs("\"data:image/svg+xml,", out);
    for (int byte, before = 0; (byte = fgetc(svg)) != EOF; before = byte) {
        if (isspace(byte))
            fputs(isspace(before) ? "" : space, out);
        else if (isalnum(byte) || (byte && strchr(",.-:;=/'()<>", byte)))
            fputc(byte, out);
        else
            fprintf(out, "%%%02X", byte);
    }
    fputc('"', out);
}

/* As an image and not inline: a picture can run no script, and its ids meet no others. Where the
 * wide one would shrink until it cannot be read, the phone's takes its place. */
void be_page_figure(FILE *out, const char *folder, const json_t *plot, const json_t *links) {
    const char *file = be_json_string_at(plot, "file");
    FILE *wide = fopen(be_pathf("%s/%s", folder, file).text, "re"),
         *phone = fopen(
             be_pathf("%s/%.*s" BE_PHONE_SVG, folder, (int)(strlen(file) - strlen("svg")), file)
                 .text,
             "re");
    if (wide && phone) {
        fprintf(out,
                "<figure class=scroll tabindex=0><div style=--width:%ld><picture><source "
                "media='screen and (max-width: 40rem)' srcset=",
                width_of(wide));
        write_address(out, phone, "%20");
        be_page_text(out, "><img alt=\"", be_json_string_at(plot, "title"), "\" src=");
        write_address(out, wide, " ");
        fputs("></picture>", out);
        link_rows(out, links);
        fputs("</div></figure>\n", out);
    }
    if (wide)
        fclose(wide);
    if (phone)
        fclose(phone);
}
