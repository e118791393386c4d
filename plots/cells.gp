# A grid of tinted cells. caption[] holds the title, the axis labels, and two lines for each cell.
# On a phone the cells stand upright, and their text with them.
left = (phone ? 44.0 : 90.0); top = heading_height + (phone ? 6 + line * lines_of(wrap(caption[3], 52)) : 6)
width = fit_title(left + 124 * max(4, x_count) + 20); inner = width - left - (phone ? 4 : 20)
height = top + (phone ? 110 * y_count : 58 * max(4, y_count)) + bottom
eval frame
eval y_label
set xrange [0.5:x_count + 0.5]
set yrange [0.5:y_count + 0.5]
unset key
aside = (phone ? 6.0 * x_count / inner : 0); above = (phone ? 0 : 0.17); size = (phone ? ',11' : ',13')
plot data using 1:2:(0.485):(0.47):3 with boxxyerror fillcolor rgb variable \
         fillstyle transparent solid 0.35 noborder, \
     data using ($1 - aside):($2 + above):(caption[int($4)]) with labels font size rotate by 90 * phone, \
     data using ($1 + aside):($2 - above):(caption[int($4) + 1]) with labels font size rotate by 90 * phone
