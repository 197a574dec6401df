// The mechanics of routh::compiled as one file, so that its headers are compiled once.

#include <routh/detail/compiled/analysis.cpp>
#include <routh/detail/compiled/joints.cpp>
#include <routh/detail/compiled/linear.cpp>
#include <routh/detail/compiled/motion.cpp>
#include <routh/detail/compiled/outputs.cpp>
#include <routh/detail/compiled/periodic.cpp>
#include <routh/detail/compiled/recording.cpp>
