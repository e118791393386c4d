# Several dots in a row, each on its 95% interval, and each kind a little below the one before.
eval lay_out_rows
set for [r = 2:rows] arrow from graph 0, first r - 0.5 to graph 1, first r - 0.5 nohead back linestyle 100
set for [k = 1:kinds] label kind_name(k) at screen key_x(k) / width, key_y(k) offset 0.8, 0 \
    point pointtype shape[k] pointsize 0.8 linecolor rgb colour[k]
if (level > 0) { set arrow from first level, graph 0 to first level, graph 1 nohead linestyle 101 }
lane(row, k) = in_row(row, 0.56 * ((k - 0.5) / kinds - 0.5))
plot for [k = 1:kinds] data using 3:($2 == k ? lane($1, k) : NaN):($4 - $3):(0) with vectors nohead \
         linewidth 1.5 linecolor rgb colour[k], \
     for [k = 1:kinds] data using 5:($2 == k ? lane($1, k) : NaN) with points \
         pointtype shape[k] pointsize 0.8 linecolor rgb colour[k]
