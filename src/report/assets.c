#include "report/assets.h"

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #name "\n"                                                                   \
            ".hidden " #name "\n" #name ":\n"                                                      \
            ".incbin \"" path "\"\n"                                                               \
            ".byte 0\n"                                                                            \
            ".popsection")

EMBED(be_common_gp, "plots/common.gp");
EMBED(be_lines_gp, "plots/lines.gp");
EMBED(be_ladder_gp, "plots/ladder.gp");
EMBED(be_spans_gp, "plots/spans.gp");
EMBED(be_dots_gp, "plots/dots.gp");
EMBED(be_cells_gp, "plots/cells.gp");
EMBED(be_report_css, "src/report/html/report.css");
EMBED(be_explorer_js, "src/report/html/explorer.js");
