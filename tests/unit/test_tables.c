/* Tables as data tools and spreadsheets save them. */
#include "kernels/workloads.h"
#include "tests/support/support.h"

typedef struct example {
    const char *text, *column, *words;
} example;

static be_status load(const be_workload *workload, const example *one, be_input *input) {
    FILE *file = fmemopen((void *)one->text, strlen(one->text), "r");
    *input = (be_input){.column = one->column};
    const be_status status = workload->load(file, "a.csv", input, &error);
    fclose(file);
    return status;
}

static void assert_all_hold(const example *examples, size_t count, const float values[3]) {
    for (const example *one = examples; one < examples + count; one++) {
        be_input input;
        if (load(&be_workload_reduce, one, &input) != BE_OK)
            fail_msg("%s\n%s", one->text, error.message);
        if (input.size != 3 || memcmp(input.data[0], (const void *)values, 3 * sizeof *values) != 0)
            fail_msg("%s\nwas misread", one->text);
        assert_non_null(strstr(input.note, one->words ? one->words : ""));
        assert_null(input.column);
        free_input(&input);
    }
}

static void an_index_is_left_out(void **state) {
    static const example examples[] = {
        {",value\n0,1.5\n1,2.5\n2,3.0\n", NULL, "left out column 1"}, /* pandas */
        {",0\n0,1.5\n1,2.5\n2,3.0\n"},                                /* a series without a name */
        {",,v\n1,7,1.5\n1,8,2.5\n2,7,3.0\n"},                         /* with two levels */
        {"\tvalue\n0\t1.5\n1\t2.5\n2\t3.0\n"},
        {",value\n2024-01-01,1.5\n2024-01-02,2.5\n2024-01-03,3.0\n"},
        {"Unnamed: 0,value\n0,1.5\n1,2.5\n2,3.0\n"},     /* read and saved again */
        {"   value\n0    1.5\n1    2.5\n2    3.0\n"},    /* printed */
        {"\"\",\"x\"\n\"1\",1.5\n\"2\",2.5\n\"3\",3\n"}, /* R's write.csv */
        {"\"\";\"x\"\n\"1\";1,5\n\"2\";2,5\n\"3\";3\n"}, /* write.csv2 */
        {"\"x\"\n\"1\" 1.5\n\"2\" 2.5\n\"3\" 3\n"},      /* write.table */
        {"\"a\",\"b\",\"c\"\n1.5,2.5,3\n"},
        {"# x\n1.500000000000000000e+00\n2.500000000000000000e+00\n3.000000000000000000e+00\n"},
        {"a;b;c\r\n1,5;2,5;3\r\n"},
        {"#,v\n1,1.5\n2,2.5\n3,3\n", "v"},
        {"v,\n1.5,\n2.5,\n3,\n"},
        {"v\n1.5;\n2.5;\n3;\n"},
        {"\t1.5\t2.5\t3\t\n"},
        {"sep=;\r\na;b;c\r\n1,5;2,5;3\r\n"},
    };
    assert_all_hold(examples, BE_COUNT(examples), (float[]){1.5F, 2.5F, 3});
}

static void a_column_is_found_among_text(void **state) {
    static const example examples[] = {
        {"date,\"Price, net\",note\n2024-01-01,1.5,\"a, "
         "b\"\n2024-01-02,2.5,\"two\nlines\"\n2024-01-03,3,\n",
         "PRICE, net"},
        {"who\tGröße\nAl\t1.5\n\t2.5\nCy Dee\t3\n", "GRÖßE"},
        {"Sales\n\nday;sum\nMon;1,5\nTue;2,5\nWed;3\n", "sum"},
        {"a,1.5\nb,2.5\nc,3\n", "2"},
        {"a,1.5\nb,2.5\nTotal,3\n", "2", "line 3 as data, though it is labelled as a total"},
        {"x,y\na,1.5\nb,2.5\nc,3\n", "2"},
        {"# size time mem\n1000 1.5 77\n2000 2.5 88\n3000 3 99\n", "time"},
        {"# size time\n# in seconds\n1000 1.5\n2000 2.5\n3000 3\n", "time"},
        {"#size time\n1000 1.5\n2000 2.5\n3000 3\n", "time"},
        {"# time,mem\n1.5,77\n2.5,88\n3,99\n", "time"},
        {"#\tsize\ttime\n1000\t1.5\n2000\t2.5\n3000\t3\n", "time"},
        {"x y\n1 7 1.5\n2 8 2.5\n3 9 3\n", "y", "row names"},
        {"x\ty\nab\t7\t1.5\ncd\t8\t2.5\nef\t9\t3\n", "y"},
        {"x,y\n7,1.5,\n8,2.5,\n9,3,\n", "y"},
        {"name,2024\na,1.5\nb,2.5\nc,3\n", "2024"},
        {"\"x\" \"y\"\n\"1\" 7 1.5\n\"2\" 8 2.5\n\"3\" 9 3\n", "y"},
    };
    assert_all_hold(examples, BE_COUNT(examples), (float[]){1.5F, 2.5F, 3});
    be_input input;
    assert_ok(load(&be_workload_atoi, &(example){"who,id\n\"a,b\",12\nc,-7\n", "ID"}, &input));
    assert_int_equal(input.size, 2);
    assert_memory_equal(input.data[0], "12\n-7\n", 6);
    free_input(&input);
}

static void grouped_digits_are_one_number(void **state) {
    static const example examples[] = {
        {"\"1,23,456\"\n\"1,234.5\"\n7\n"},  {"v,w\n\"123,456\",a\n\"1,234.5\",b\n7,c\n", "v"},
        {"a;b;c\n123.456;1.234,5;7\n"},      {"a;b;c\n123 456;1 234,5;7\n"},
        {"123\u202f456\n1\u00a0234.5\n7\n"}, {"123'456\n1'234.5\n7\n"},
    };
    assert_all_hold(examples, BE_COUNT(examples), (float[]){123456, 1234.5F, 7});
    static const example beside[] = {
        {"v;w\n1.000;1\n2.000;2\n7;3,5\n", "v", "line 4 shows"},
        {"v,w\n\"1,000\",1\n\"2,000\",2\n7,3.5\n", "v", "decimal point"}};
    assert_all_hold(beside, BE_COUNT(beside), (float[]){1000, 2000, 7});
}

static void what_has_two_readings_or_a_hole_is_refused(void **state) {
    static const example examples[] = {
        {"1,23,456\n", NULL, "line 1: '1,23,456' could be one number with thousands separators"},
        {"12\n1 234 567\n", NULL, "line 2: '1 234 567' could be one number"},
        {"a,b\n1,234,5\n", NULL, "line 2"},
        {"x,v\na,1,234\n", "v", "line 2: it has 3 fields, and the header 2"},
        {"a\tb\n1\t2\n\t4\n", NULL, "line 3: the field in column 1 ('a') is empty"},
        {"1\t2\t3\n4\t\t6\n", NULL, "line 2: the field in column 2 is empty"},
        {",v\n0,1\n1,\n", NULL, "line 3: the field in column 2 ('v') is empty"},
        {"a;b\n1,5;2.5\n", NULL, "decimal"},
        {"a,b\nabout 1.5,2.5\n3.5,4.5\n", NULL, "line 2: 'about 1.5' is not a number"},
        {"name price qty\nNew York 5 100\nParis 7 200\n", "qty",
         "line 2: it has 4 fields, and the header 3"},
        {"name qty\nNew York 100\nLe Mans 200\n", "qty", "line 2: it has 3 fields"},
        {"# a b\n1 2\n3\n", NULL, "line 3: it has 1 field, and the header 2"},
        {"1,2,3\n4,5,\n", NULL, "line 2: the field in column 3 is empty"},
        {"4,5,\n1,2,3\n", NULL, "line 1: the field in column 3 is empty"},
        {";5;6\n1;2;3\n", NULL, "line 1: the field in column 1 is empty"},
        {"x,y\na,\nb,2\n", "2", "line 2: the field in column 2 ('y') is empty"},
        {"x\n\"\"\n1\n", NULL, "line 2: the field in column 1 ('x') is empty"},
        {"v\n\"1,234\"\n5.678\n", NULL, "line 2: '1,234' could have a decimal comma"},
        {"v,sizes\n1.250,\"8,16\"\n", "v", "line 2: '1.250' is ambiguous"},
        {"day;v\n1.10;1,250\n", "v", "line 2: '1,250' could have a decimal comma"},
        {"a,b\n1,2\n", "c", "no column 'c'; its columns are 'a', 'b'"},
        {"a,A\n1,2\n", "a", "2 columns are named 'a'"},
        {"day,v\nMon,1\n", NULL, "--column"},
        {"a,b\n1,\"2\n3,4\n", NULL, "line 2: a quote is never closed"},
    };
    for (size_t i = 0; i < BE_COUNT(examples); i++) {
        be_input input;
        assert_fails(load(&be_workload_reduce, &examples[i], &input), BE_FAILED, examples[i].words);
        free_input(&input);
    }
}

static void a_row_of_another_width_is_refused_wherever_it_stands(void **state) {
    for (const char *delimiter = ",;\t "; *delimiter; delimiter++) {
        for (int variant = 0; variant < 3 * 2 * 3; variant++) {
            const int odd_row = variant % 3, odd_width = variant / 3 % 2 ? 4 : 2;
            be_text text = be_textf("a%cb%cc\n", *delimiter, *delimiter);
            for (int row = 0; row < 3; row++)
                for (int width = row == odd_row ? odd_width : 3; width-- > 0;)
                    be_text_add(&text, "%d%c", 10 + row, width ? *delimiter : '\n');
            const example one = {text.text, (const char *[]){NULL, "a", "3"}[variant / 6]};
            be_input input;
            assert_fails(load(&be_workload_reduce, &one, &input), BE_FAILED,
                         be_textf("line %d: it has %d fields", odd_row + 2, odd_width).text);
            free_input(&input);
        }
    }
}

/* The telling row may come first, last, or beyond any buffer. */
static void the_decimal_mark_comes_from_the_whole_file(void **state) {
    static const struct {
        const char *telling, *words;
        float each;
    } cases[] = {{"1.234.567", "decimal comma", 1234},
                 {"\"2,5\"", "decimal comma", 1234},
                 {"2.5", "", 1.234F},
                 {"7", "is ambiguous", 1.234F}};
    enum { ROWS = 20000 };
    static char text[8 * ROWS];
    for (size_t i = 0; i < 3 * BE_COUNT(cases); i++) {
        const size_t place = i % 3 * (ROWS - 1) / 2;
        char *end = stpcpy(text, "Umsatz\n");
        for (size_t row = 0; row < ROWS; row++)
            end = stpcpy(stpcpy(end, row == place ? cases[i / 3].telling : "1.234"), "\n");
        be_input input;
        assert_ok(load(&be_workload_reduce, &(example){text}, &input));
        assert_int_equal(input.size, ROWS);
        for (size_t row = 0; row < ROWS; row++)
            assert_true(row == place || ((float *)input.data[0])[row] == cases[i / 3].each);
        assert_non_null(strstr(input.note, cases[i / 3].words));
        free_input(&input);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_is_left_out),
        cmocka_unit_test(a_column_is_found_among_text),
        cmocka_unit_test(grouped_digits_are_one_number),
        cmocka_unit_test(what_has_two_readings_or_a_hole_is_refused),
        cmocka_unit_test(a_row_of_another_width_is_refused_wherever_it_stands),
        cmocka_unit_test(the_decimal_mark_comes_from_the_whole_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
