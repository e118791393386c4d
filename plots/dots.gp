# Several dots in a row, each on its 95% interval, and each kind a little below the one before.
top = 90.0
eval lay_out_rows
set for [r = 2:rows] arrow from graph 0, first r - 0.5 to graph 1, first r - 0.5 nohead back linestyle 100
do for [k = 1:kinds] {
    x = (k == 1 ? 21 : x + 50 + character * strlen(caption[2 + 2 * rows + k]))
    set label caption[3 + 2 * rows + k] at screen x / width, 1 - 52 / height offset 0.8, 0 \
        point pointtype shapes[(k - 1) % 6 + 1] pointsize 0.8 linecolor rgb colour[k]
}
unset key
lane(row, k) = row + 0.56 * ((k - 0.5) / kinds - 0.5)
plot for [k = 1:kinds] data using 3:($2 == k ? lane($1, k) : NaN):($4 - $3):(0) with vectors nohead \
         linewidth 1.5 linecolor rgb colour[k], \
     for [k = 1:kinds] data using 5:($2 == k ? lane($1, k) : NaN) with points \
         pointtype shapes[(k - 1) % 6 + 1] pointsize 0.8 linecolor rgb colour[k]
