# One dot for each row, on its 95% interval.
top = 64.0
eval lay_out_rows
set for [r = 1:rows] arrow from graph 0, first r to graph 1, first r nohead back linestyle 100
if (level > 0) { set arrow from first level, graph 0 to first level, graph 1 nohead linestyle 101 }
unset key
plot data using 3:1:($4 - $3):(0):5 with vectors nohead linewidth 4 linecolor rgb variable, \
     data using 2:1:5 with points pointtype 7 pointsize 1 linecolor rgb variable
