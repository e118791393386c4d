#include "report/assets.h"

#include "base/embed.h"

BE_EMBED(be_common_gp, "plots/common.gp");
BE_EMBED(be_lines_gp, "plots/lines.gp");
BE_EMBED(be_ladder_gp, "plots/ladder.gp");
BE_EMBED(be_spans_gp, "plots/spans.gp");
BE_EMBED(be_dots_gp, "plots/dots.gp");
BE_EMBED(be_cells_gp, "plots/cells.gp");
BE_EMBED(be_report_css, "src/report/html/report.css");
BE_EMBED(be_explorer_js, "src/report/html/explorer.js");
BE_EMBED(be_copy_js, "src/report/html/copy.js");
