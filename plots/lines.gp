# Curves with interval bands. caption[] holds the title, the axis labels, the series and the marks.
# On a phone the key and the marks' labels stand below the plot.
lane = 23.0; left = (phone ? 58.0 : 90.0); inner = (phone ? phone_width - left - 18 : 640.0 / zoom)
width = fit_title(left + inner + 85 + character * key_characters)
top = heading_height + 6 + (phone ? line * lines_of(wrap(caption[3], 52)) : lane * marks)
entry(i) = wrap(i <= series ? caption[3 + i] : i <= series + marks ? caption[int(mark[5 * (i - series)])] : 'disturbed', 46)
entries_height(i) = (i < 1 ? 0 : entries_height(i - 1) + 3 + line * lines_of(entry(i)))
entry_y(i) = (below - 10 - entries_height(i - 1)) / height
below = (phone ? 4 + entries_height(series + marks + (crosses > 0)) : 0)
height = top + (phone ? 260 : 400.0 / zoom) + bottom + below
eval frame
eval y_label
set grid xtics ytics back linestyle 100
set key at screen (left + inner + 4) / width, 1 - top / height left top Left reverse samplen 3 \
    spacing 1.1
if (level > 0) { set arrow from graph 0, first level to graph 1, first level nohead linestyle 101 }
if (phone) {
    unset key
    set for [i = 1:series + marks + (crosses > 0)] label entry(i) at screen 48 / width, entry_y(i)
    set for [s = 1:series] arrow from screen 8 / width, entry_y(s) to screen 42 / width, entry_y(s) nohead \
        linecolor rgb colour[s] linewidth 2 dashtype dash[s]
    set for [s = 1:series] label '' at screen 25 / width, entry_y(s) point pointtype shape[s] pointsize 0.55 \
        linecolor rgb colour[s]
    set for [any = 1:(crosses > 0)] label '' at screen 25 / width, entry_y(series + marks + 1) \
        point pointtype 2 linewidth 1.5 linecolor rgb 'black'
}

# A mark has a line up to its label and its 95% interval, clear of the curves. An answer has a ring too.
do for [m = 1:marks] {
    at = 5 * (m - 1); x = mark[at + 1]; y = mark[at + 4]; is_answer = (y == y)
    lane_y = (phone ? 1 - (top - 10 + 4 * m) / height : 1 - (36 + lane * (m - 0.5)) / height)
    eval sprintf("set arrow from first x, %s to first x, screen lane_y + (phone ? -10 : 6) / height nohead front ", \
        is_answer ? 'first y' : 'graph 0')."linecolor rgb mark_colour[m] linewidth 1 dashtype (2, 5)"
    set arrow from first mark[at + 2], screen lane_y - 10 / height to first mark[at + 3], screen lane_y - 10 / height \
        nohead front linecolor rgb mark_colour[m] linewidth 3
    set for [any = 1:is_answer] label '' at first x, y front point pointtype 6 pointsize 1.5 linewidth 2 \
        linecolor rgb mark_colour[m]
    set for [any = 1:is_answer * phone] label '' at screen 25 / width, entry_y(series + m) \
        point pointtype 6 pointsize 1.2 linewidth 2 linecolor rgb mark_colour[m]
    set for [any = 1:!phone] label caption[int(mark[at + 5])] at first x, screen lane_y offset 0.4, 0 font ',13'
}

plot for [s = 1:series] data index s - 1 using 1:3:4 with filledcurves \
         fillcolor rgb colour[s] fillstyle transparent solid 0.12 noborder notitle, \
     for [s = 1:series] data index s - 1 using 1:2 with linespoints linecolor rgb colour[s] \
         linewidth 2 dashtype dash[s] pointtype shape[s] pointsize 0.55 title caption[3 + s], \
     for [any = 1:(crosses > 0)] data index series with points pointtype 2 pointsize 1 \
         linewidth 1.5 linecolor rgb 'black' title 'disturbed'
