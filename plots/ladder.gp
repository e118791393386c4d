# One dot for each row, on its 95% interval. Kinds, if there are any, explain the colours.
eval lay_out_rows
set for [r = 1:rows] arrow from graph 0, first in_row(r, 0) to graph 1, first in_row(r, 0) nohead back linestyle 100
set for [k = 1:kinds] label kind_name(k) at screen key_x(k) / width, key_y(k) offset 0.8, 0 \
    point pointtype 7 pointsize 1 linecolor rgb colour[k]
if (level > 0) { set arrow from first level, graph 0 to first level, graph 1 nohead linestyle 101 }
plot data using 3:(in_row($1, 0)):($4 - $3):(0):5 with vectors nohead linewidth 4 linecolor rgb variable, \
     data using 2:(in_row($1, 0)):6:5 with points pointtype variable pointsize 1 linecolor rgb variable
