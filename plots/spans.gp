# Bars made of spans.
eval lay_out_rows
do for [k = 1:kinds] {
    set object rectangle from screen (key_x(k) - 7) / width, key_y(k) + 7 / height \
        to screen (key_x(k) + 7) / width, key_y(k) - 7 / height fillcolor rgb colour[k] fillstyle solid noborder noclip
    set label kind_name(k) at screen (key_x(k) + 12) / width, key_y(k)
}
plot for [k = 1:kinds] data using 3:($2 == k ? $1 : NaN):3:4:(in_row($1, -0.36)):(in_row($1, 0.36)) \
    with boxxyerror fillcolor rgb colour[k] fillstyle solid noborder
