/* Text files that are built into the binary. */
#ifndef BE_REPORT_ASSETS_H
#define BE_REPORT_ASSETS_H

extern const char be_common_gp[], be_lines_gp[], be_ladder_gp[], be_spans_gp[], be_dots_gp[],
    be_cells_gp[], be_report_css[], be_explorer_js[], be_copy_js[];

#endif
