# Labels are read as data into caption[], so that nothing in them is ever taken for a command.
set encoding utf8
data = name.'.dat'
array caption[256]
set datafile separator "\t"
quoted(text) = strstrt(text, "\001") ? \
    text[1:strstrt(text, "\001") - 1].'"'.quoted(text[strstrt(text, "\001") + 1:*]) : text
stats name.'.txt' using (caption[int($0) + 1] = quoted(strcol(1)[2:*]), 0) nooutput
set datafile separator whitespace

# Layout is in pixels. canvas(width, height) makes the command that starts a picture. A zoom shrinks
# the plot within it, so that the text is larger. `gnuplot -e "phone = 1"` draws it 340 pixels wide.
if (!exists('format')) { format = 'svg' }
if (!exists('phone')) { phone = 0 }
character = 7.3; phone_width = 340.0; line = 18.0
canvas(w, h) = (format eq 'pdf' ? sprintf("set terminal pdfcairo size %f,%f fontscale 0.56 pointscale 1", w / 96.0, h / 96.0) : \
                format eq 'png' ? sprintf("set terminal pngcairo size %d,%d fontscale 1.5 linewidth 2 pointscale 2", \
                                          int(2 * w), int(2 * h)) : \
                sprintf("set terminal svg size %d,%d", int(w), int(h))). \
               sprintf(" font 'Arial,%d' noenhanced background 'white'", phone ? 12 : 14)
max(a, b) = (a > b ? a : b)
fit_title(w) = (phone ? phone_width : max(w, 28 + 9.6 * strlen(caption[1])))

# On a phone, text is broken into lines of at most n characters, at a space if there is one.
last_space(text, n, i) = (i < 2 ? n : text[i:i] eq ' ' ? i : last_space(text, n, i - 1))
wrap(text, n) = (!phone || strlen(text) <= n ? text : \
    text[1:last_space(text, n, n)]."\n".wrap(text[last_space(text, n, n) + 1:*], n))
lines_of(text) = (strstrt(text, "\n") ? 1 + lines_of(text[strstrt(text, "\n") + 1:*]) : 1)
heading = wrap(caption[1], 42); x_label = wrap(caption[2], 52)
heading_height = (phone ? 10 + 21.0 * lines_of(heading) : 44.0)
bottom = (phone ? 30 + line * lines_of(x_label) : 62.0)

# Starts a picture of width and height, with the plot inside of left, inner, top and bottom.
below = 0
frame = "eval canvas(width, height); \
    set lmargin at screen left / width; set rmargin at screen (left + inner) / width; \
    set tmargin at screen 1 - top / height; set bmargin at screen (bottom + below) / height; \
    set label heading at screen (phone ? 6 : 14) / width, 1 - (phone ? 16 : 22) / height \
        font (phone ? 'Arial Bold,14' : 'Arial Bold,17'); \
    set label x_label at screen (phone ? 0.5 : (left + inner / 2) / width), \
        (below + (phone ? bottom - 35 : 14)) / height center"
y_label = "if (phone) { set label wrap(caption[3], 52) at screen 6 / width, 1 - (heading_height + 6) / height } \
    else { set label caption[3] at screen 16 / width, graph 0.5 center rotate by 90 }"

set border 3 linecolor rgb '#555555'
set tics nomirror out scale 0.5, 0
set xtics offset 0, 0.4
set style line 100 linecolor rgb '#e4e4e4' linewidth 1
set style line 101 linecolor rgb '#555555' linewidth 1.2

# What the charts with rows share. Row r's label and note are caption[2 + 2 * r] and caption[3 + 2 * r],
# and the names of the kinds follow. On a phone, the label and note stand above the row.
row_text(r) = wrap(caption[2 + 2 * r].(strlen(caption[2 + 2 * r]) && strlen(caption[3 + 2 * r]) ? ' · ' : ''). \
                   caption[3 + 2 * r], 50)
most_lines(r) = (r < 1 ? 0 : max(lines_of(row_text(r)), most_lines(r - 1)))
kind_name(k) = wrap(caption[3 + 2 * rows + k], 46)
key_lines(k) = (k < 1 ? 0 : key_lines(k - 1) + lines_of(kind_name(k)))
key_x(k) = (phone || k == 1 ? 21 : key_x(k - 1) + 44 + character * strlen(kind_name(k - 1)))
key_y(k) = 1 - (heading_height + 8 + (phone ? line * key_lines(k - 1) : 0)) / height
# The height of a point that lies `offset` rows below the middle of row r.
in_row(r, offset) = r + (text_height / 2 + 26 * offset) / (text_height + 26)
lay_out_rows = "\
    text_height = (phone ? line * most_lines(rows) : 0.0); \
    left = (phone ? 20.0 : 30 + character * left_characters); \
    inner = (phone ? phone_width - 44 : 560 / zoom); \
    width = fit_title(max(left + inner + 30 + 1.1 * character * right_characters, key_x(kinds + 1))); \
    top = heading_height + (phone ? line * (key_lines(kinds) + (strlen(caption[3]) > 0)) : kinds ? 46 : 20); \
    height = top + (26 + text_height) * rows + bottom; \
    eval frame; \
    set for [any = 1:!phone] label caption[3] at graph 1.025, screen 1 - (top - 10) / height textcolor rgb '#555555'; \
    set for [any = 1:phone * (strlen(caption[3]) > 0)] label '· '.caption[3] \
        at screen 1 - 6 / width, 1 - (top - 8) / height right textcolor rgb '#555555'; \
    set border (phone ? 1 : 3); \
    set for [r = 1:rows * !phone] label caption[2 + 2 * r] at graph -0.02, first r right; \
    set for [r = 1:rows * !phone] label caption[3 + 2 * r] at graph 1.025, first r; \
    set for [r = 1:rows * phone] label row_text(r) at screen 6 / width, first r - 0.5 + 11 / (text_height + 26) front; \
    set yrange [rows + 0.5:0.5]; unset ytics; unset key; set grid xtics back linestyle 100"
