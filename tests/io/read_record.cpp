#include "support/checks.hpp"

#include <routh/io/read_record.hpp>

#include <sstream>
#include <string>
#include <vector>

namespace test::records {
namespace {

using Texts = std::vector<std::string>;

routh::Record record(const std::string& text, const routh::RecordOptions& options = {}) {
    std::istringstream stream(text);
    return routh::read_record(stream, options, "a.txt");
}

const std::string peer =
    "PEER NGA STRONG MOTION DATABASE RECORD\nExample, 1/1/2000, Station 1, 180\n"
    "ACCELERATION TIME SERIES IN UNITS OF G\n";

TEST_CASE("a record is the same however it was saved") {
    const std::string values = "   .1250000E-01  -.4700000E-01\n  -.8100000E-01\n";
    const Texts saved{
        peer + "NPTS=    3, DT=   .0200 SEC\n" + values,
        peer + "  3    0.02000    NPTS, DT\r\n" + values,
        peer + "NPTS=3, DT=.02SEC, 0 POLES\n.1250000E-01-.4700000E-01-.8100000E-01 .0 .0\n",
        peer + "NPTS= 3, DT= .02 SEC\n0 .0125\n.02 -.047\n.04 -.081\n",
        "A record\n3 points at 0.02 s\nUnits are g\n0 0.0125\n0.02 -0.047\n0.04 -0.081",
        "2024-01-05\nRun 12\n\ntime (s);a (g)\r\n0;0,0125\r\n0,02;-0,047\r\n0,04;-0,081\r\n",
        "# t [ms], a [g]\n0,0.0125\n20,-0.047\n40,-0.081\n",
        ",t (s),a (g)\n0,0.0,0.0125\n1,0.02,-0.047\n2,0.04,-0.081\n",
        "in g\n0,1\n0.0,0.0125\n0.02,-0.047\n0.04,-0.081\n"};
    for (const std::string& text : saved) {
        CAPTURE(text);
        const routh::Record read = record(text);
        CHECK(gap(read.times, column({0, 0.02, 0.04})) == 0);
        CHECK(gap(read.values, column({0.0125, -0.047, -0.081})) == 0);
        CHECK(read.unit == "g");
    }
    CHECK(record("0,1\n2,3\n").unit.empty());
    CHECK(record("VELOCITY IN UNITS OF CM/S\nNPTS= 2, DT= 1 SEC\n1 2\n").unit == "cm/s");
    CHECK(gap(record("a\n1\n2\n3\n", {.step = 0.5}).times, column({0, 0.5, 1})) == 0);
    CHECK(gap(record("1 2 3\n4\n*** End ***\n", {.step = 1}).values, column({1, 2, 3, 4})) == 0);
    const routh::Record third = record("t (s),x (m),y (g)\n0,1,2\n1,3,4\n", {.column = 3});
    CHECK(gap(third.values, column({2, 4})) == 0);
    CHECK(third.unit == "g");
}

TEST_CASE("a record that is unclear or cut off is refused") {
    CHECK_REFUSED("one column, and so no times; give their spacing by RecordOptions::step",
                  record("1\n2\n"));
    CHECK_REFUSED("say which has the values by RecordOptions::column", record("0,1,2\n1,3,4\n"));
    CHECK_REFUSED("columns 2 to 2", record("0,1\n1,3\n", {.column = 3}));
    CHECK_REFUSED("leave out RecordOptions::step", record("0 5\n1 6\n", {.step = 1}));
    CHECK_REFUSED("header promises 4, so the file is cut off",
                  record(peer + "NPTS= 4, DT= .02\n1 2 3\n"));
    CHECK_REFUSED("correct its NPTS", record(peer + "NPTS= 2, DT= .02\n1 2 3\n"));
    CHECK_REFUSED("line 4: the number of samples", record(peer + "NPTS= 3, DT= SEC\n1 2 3\n"));
    CHECK_REFUSED("a.txt, line 2: \"0.O1\"", record("Title\n0 0.O1\n1 2\n2 3\n"));
    CHECK_REFUSED("line 1: \"about 0\"", record("about 0,1\n1,2\n2,3\n"));
    CHECK_REFUSED("sample 3 is at 1, after one at 2", record("0 1\n2 1\n1 1\n"));
    CHECK_REFUSED("must rise", record("0,0063\n0,0036\n0,0011\n"));
    CHECK_REFUSED("two samples", record("0 1\n"));
    CHECK_REFUSED("no numbers", record("Title\n"));
}

TEST_CASE("a record's times are converted from the unit that its titles state") {
    const auto last_time = [](const std::string& titles) {
        return record(titles + "\n0,1\n20,2\n40,3\n").times[2];
    };
    for (const std::string& titles :
         Texts{"time (ms),a", "Time [msec],a", "t/ms,a/g", "time_ms,accel_g", "TIME MS,A",
               "t,a\nms,g", "time,a\n(ms),(g)", "Time (milliseconds),a", "Times are in ms\nt,a",
               "Units: ms, g", "Zeit (ms),a", "时间（ms）,a", "Drop 3 (steel)\nt (ms),channel 1",
               "t (ms),a\n(filtered)"}) {
        CAPTURE(titles);
        CHECK(last_time(titles) == 0.04);
    }
    for (const std::string& titles :
         Texts{"t (us),a", "t (µs),a", "t [μs],a", "time in microseconds"}) {
        CAPTURE(titles);
        CHECK(last_time(titles) == 4e-5);
    }
    CHECK(last_time("time (ns),a") == 4e-8);
    CHECK(last_time("time (min),a") == 2400);
    for (const std::string& titles :
         Texts{"US Geological Survey", "El Centro (NS)", "time,ns", "t,h", "Sampled every 5 ms",
               "Rise time (ms): 3", "Time step (ms): 5", "Times in ms\nt (s),a", "t,a (m/s)",
               "min,max"}) {
        CAPTURE(titles);
        CHECK(last_time(titles) == 40);
    }
    for (const char* titles : {"time_ms,accel_g", "t,a\ns,g", "Units: ms, g"}) {
        CHECK(record(titles + std::string("\n0,1\n1,2\n")).unit == "g");
    }
    CHECK(record("f (Hz),a\n1,1\n2,1\n").frequency_unit == "hz");
    CHECK(record("NPTS= 3, DT= 5 MSEC\n1 2 3\n").times[2] == 0.01);
    CHECK(record("NPTS= 3, DT= 5ms\n1 2 3\n").times[2] == 0.01);
}

TEST_CASE("a record's titles may be numbers, but no sample is taken for one") {
    const std::string rows = "0 0.0125\n0.02 -0.047\n0.04 -0.081\n";
    for (const std::string& titles :
         Texts{"1940\n", "1940 ElCentro\n", "El Centro\n3\n0.02\n", "3 0.02\n", "1940 5 18\n",
               "18/05/1940\n", "2024-01-05\n", "1940 180\ntime accel\n", "3 points\n12:30:05\n"}) {
        CAPTURE(titles);
        const routh::Record read = record(titles + rows);
        CHECK(gap(read.times, column({0, 0.02, 0.04})) == 0);
        CHECK(gap(read.values, column({0.0125, -0.047, -0.081})) == 0);
    }
    CHECK(record("1940\nUnits are g\n" + rows).unit == "g");
    CHECK(record("1940\nNPTS= 3, DT= .02 SEC\n1 2 3\n").times[2] == 0.04);
    CHECK(record("3;0,02\r\n0;1,5\r\n0,02;2\r\n0,04;3\r\n").values[0] == 1.5);

    CHECK_REFUSED("If the first row is a title, begin it with #", record("4 0.02\n" + rows));
    CHECK_REFUSED("line 1: this row has 1 cells", record("-0.02\n" + rows));
    CHECK_REFUSED("line 3", record("0 1\n0.02 2\nSecond part\n" + rows));
    CHECK_REFUSED("must rise", record("5 1\n6 1\n" + rows));
}

} // namespace
} // namespace test::records
