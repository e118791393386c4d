# Curves with interval bands. caption[] holds the title, the axis labels, the series and the marks.
left = 90.0; inner = 640.0 / zoom; lane = 23.0
width = fit_title(left + inner + 85 + character * key_characters)
top = 50 + lane * marks
height = top + 400.0 / zoom + 62
eval canvas(width, height)
set lmargin at screen left / width
set rmargin at screen (left + inner) / width
set tmargin at screen 1 - top / height
set bmargin at screen 62 / height
set label caption[1] at screen 14 / width, 1 - 22 / height font 'Arial Bold,17'
set label caption[2] at graph 0.5, screen 14 / height center
set label caption[3] at screen 16 / width, graph 0.5 center rotate by 90
set grid xtics ytics back linestyle 100
set key at screen (left + inner + 4) / width, 1 - top / height left top Left reverse samplen 3 \
    spacing 1.1
if (level > 0) { set arrow from graph 0, first level to graph 1, first level nohead linestyle 101 }

# A mark is a ring, with a line up to its label. Its 95% interval lies up there, clear of the curves.
do for [m = 1:marks] {
    at = 5 * (m - 1); x = mark[at + 1]; y = mark[at + 4]
    lane_y = 1 - (36 + lane * (m - 0.5)) / height
    set arrow from first x, first y to first x, screen lane_y + 6 / height nohead front \
        linecolor rgb mark_colour[m] linewidth 1 dashtype (2, 5)
    set arrow from first mark[at + 2], screen lane_y - 10 / height to first mark[at + 3], screen lane_y - 10 / height \
        nohead front linecolor rgb mark_colour[m] linewidth 3
    set label '' at first x, y front point pointtype 6 pointsize 1.5 linewidth 2 \
        linecolor rgb mark_colour[m]
    set label caption[int(mark[at + 5])] at first x, screen lane_y offset 0.4, 0 font ',13'
}

plot for [s = 1:series] data index s - 1 using 1:3:4 with filledcurves \
         fillcolor rgb colour[s] fillstyle transparent solid 0.12 noborder notitle, \
     for [s = 1:series] data index s - 1 using 1:2 with linespoints linecolor rgb colour[s] \
         linewidth 2 dashtype dash[s] pointtype shapes[shape[s] % 6 + 1] pointsize 0.55 \
         title caption[3 + s], \
     for [any = 1:(crosses > 0)] data index series with points pointtype 2 pointsize 1 \
         linewidth 1.5 linecolor rgb 'black' title 'disturbed'
