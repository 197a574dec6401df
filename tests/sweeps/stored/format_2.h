// Written by routh::to_cpp. Change the model, not this file.
#pragma once
// NOLINTBEGIN

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

/// The system M(q, v, t) q'' = F(q, v, t) + constraint forces. It needs only the standard library.
/// A wrong name, value or length throws std::invalid_argument.
class StoredGears {
public:
    using Scalar = double;
    static constexpr int routh_format = 2;
    static constexpr int size_at_compile_time = 8;

    StoredGears() { bind(); }

    static constexpr std::ptrdiff_t size() { return size_at_compile_time; }
    static constexpr std::ptrdiff_t constraint_count() { return 2; }
    static constexpr bool depends_on_velocity() { return true; }
    static constexpr bool depends_on_time() { return false; }

    static const std::vector<std::string>& names() {
        static const std::vector<std::string> list{"x", "y", "z", "w", "ball_qw", "ball_qx", "ball_qy", "ball_qz"};
        return list;
    }

    static const std::vector<std::string>& parameter_names() {
        static const std::vector<std::string> list{"push"};
        return list;
    }

    static const std::vector<double>& breakpoints() {
        static const std::vector<double> list{};
        return list;
    }

    double parameter(const std::string& name) const { return parameters_[place_of(name)]; }

    [[nodiscard]] StoredGears with_parameter(const std::string& name, double value) const {
        require(std::isfinite(value), "a parameter is not finite; give a finite number");
        StoredGears copy = *this;
        copy.parameters_[place_of(name)] = value;
        copy.bind();
        return copy;
    }

    /// Writes q'' for anything indexable. Returns false, and q'' is then useless, if M is not clearly
    /// positive definite, the constraints are near a loss of rank, or a number is not finite.
    template <class Q, class V, class Result>
    bool accelerate(const Q& q, const V& v, double t, Result&& result) const {
        return routh_solve<routh_math>(fixed_.data(), q, v, t, result) > 0;
    }

    /// x' for x = (q, v), as Odeint calls it. Throws std::domain_error where accelerate fails.
    template <class X, class Rate>
    void operator()(const X& x, Rate& rate, double t) const {
        require(static_cast<std::ptrdiff_t>(x.size()) == 2 * size() &&
                    static_cast<std::ptrdiff_t>(rate.size()) == 2 * size(),
                "an Odeint state has the wrong length; give the coordinates, then the rates");
        for (std::ptrdiff_t i = 0; i < size(); ++i) {
            rate.data()[i] = x.data()[size() + i];
        }
        if (!accelerate(x.data(), x.data() + size(), t, rate.data() + size())) {
            throw std::domain_error("the mass matrix is not definite, the constraints are near a loss of rank, or an equation is not finite");
        }
    }

    /// M at a state whose q and v are Eigen vectors.
    template <class State>
    auto mass(const State& state, double t = 0) const {
        require(state.q.size() == size() && state.v.size() == size(),
                "the state has the wrong length; give an entry for each coordinate");
        auto matrix = (state.q * state.q.transpose()).eval();
        const auto terms = routh_mass(state.q.data(), state.v.data(), t);
        const double* entry = terms.data() + terms.size() - size() * (size() + 1) / 2;
        for (std::ptrdiff_t j = 0; j < size(); ++j) {
            for (std::ptrdiff_t i = j; i < size(); ++i) {
                matrix(i, j) = matrix(j, i) = *entry++;
            }
        }
        return matrix;
    }

    // The other public members are for routh.

    /// The numbers that depend on the parameters alone.
    const std::array<double, 3>& routh_fixed() const { return fixed_; }

    /// `accelerate` for a Number that may be a SIMD vector. The result is positive where that is true.
    template <class Math, class Number, class Q, class V, class Result>
    static Number routh_solve([[maybe_unused]] const Number* fixed, [[maybe_unused]] const Q& q,
                              [[maybe_unused]] const V& v, [[maybe_unused]] const Number t, Result& result) {
        const Number x19 = q[3];
        std::array<Number, 1> sines, cosines;
        Math::turn(std::array<Number, 1>{x19}, sines, cosines);
        const Number x174 = Math::each([](double a) { return std::expm1(a); }, x19);
        const Number x556 = x174 + -2.0 * sines[0];
        const Number x25 = q[4];
        const Number x27 = q[5];
        const Number x28 = x27 * x27;
        const Number x29 = x25 * x25 + x28;
        const Number x30 = q[6];
        const Number x31 = x30 * x30;
        const Number x32 = q[7];
        const Number x34 = x31 + x32 * x32;
        const Number x35 = x29 + x34;
        const Number x36 = 1.0 / x35;
        const Number x57 = v[4];
        const Number x55 = v[5];
        const Number x137 = x25 * x57 + x27 * x55;
        const Number x61 = v[6];
        const Number x139 = x137 + x30 * x61;
        const Number x63 = v[7];
        const Number x141 = x139 + x32 * x63;
        const Number x142 = x36 * x141;
        const Number x118 = x25 * x63 + -x32 * x57;
        const Number x122 = x30 * x55 + -x27 * x61;
        const Number x123 = x118 + x122;
        const Number x124 = x36 * x123;
        const Number x60 = x25 * x55 + -x27 * x57;
        const Number x66 = x32 * x61 + -x30 * x63;
        const Number x67 = x60 + x66;
        const Number x68 = x36 * x67;
        const Number x91 = x25 * x61 + -x30 * x57;
        const Number x95 = x27 * x63 + -x32 * x55;
        const Number x96 = x91 + x95;
        const Number x97 = x36 * x96;
        const Number x1042 = x68 * x68 + x97 * x97;
        const Number x1055 = x124 * x124 + x1042;
        const Number x1057 = x142 * x142 + -x1055;
        const Number x110 = x28 + x31;
        const Number x114 = 1.0 + -2.0 * (x36 * x110);
        const Number x183 = x114 * fixed[0];
        const Number x190 = x36 * x183;
        const Number x85 = x30 * x32 + x25 * x27;
        const Number x86 = x36 * x85;
        const Number x186 = x86 * fixed[0];
        const Number x201 = x36 * x186;
        const Number x206 = 2.0 * (x30 * x190) + -4.0 * (x32 * x201);
        const Number x52 = x27 * x32 + -x25 * x30;
        const Number x53 = x36 * x52;
        const Number x188 = x53 * fixed[0];
        const Number x216 = x36 * x188;
        const Number x230 = x206 + 4.0 * (x25 * x216);
        const Number x212 = -2.0 * (x32 * x190) + -4.0 * (x30 * x201);
        const Number x227 = x212 + -4.0 * (x27 * x216);
        const Number x1018 = x25 * x230 + -x27 * x227;
        const Number x209 = 2.0 * (x25 * x190) + 4.0 * (x27 * x201);
        const Number x221 = x209 + -4.0 * (x30 * x216);
        const Number x1021 = x1018 + -x30 * x221;
        const Number x215 = -2.0 * (x27 * x190) + 4.0 * (x25 * x201);
        const Number x224 = x215 + 4.0 * (x32 * x216);
        const Number x1023 = x1021 + x32 * x224;
        const Number x1052 = 0.25 * x1023 + 2.0 * (x68 * x142);
        const Number x1061 = x25 * x1057 + -x27 * x1052;
        const Number x1027 = x25 * x224 + -x30 * x227;
        const Number x1030 = x1027 + -x32 * x230;
        const Number x1032 = x1030 + x27 * x221;
        const Number x1053 = 0.25 * x1032 + 2.0 * (x97 * x142);
        const Number x1064 = x1061 + -x30 * x1053;
        const Number x1036 = x25 * x221 + -x32 * x227;
        const Number x1039 = x1036 + -x27 * x224;
        const Number x1041 = x1039 + x30 * x230;
        const Number x1054 = 0.25 * x1041 + 2.0 * (x124 * x142);
        const Number x1067 = x1064 + -x32 * x1054;
        const Number x1070 = x25 * x1052 + x27 * x1057;
        const Number x1072 = x1070 + x30 * x1054;
        const Number x1075 = x1072 + -x32 * x1053;
        const Number x1078 = x25 * x1053 + x30 * x1057;
        const Number x1080 = x1078 + x32 * x1052;
        const Number x1083 = x1080 + -x27 * x1054;
        const Number x1086 = x25 * x1054 + x32 * x1057;
        const Number x1088 = x1086 + x27 * x1053;
        const Number x1091 = x1088 + -x30 * x1052;
        Number least = Number{} + 1.0;
        least += 0.0 * (((fixed[1] + fixed[2]) + (fixed[2] + x556)) + ((x1067 + x1075) + (x1083 + x1091)));
        result[0] = fixed[1];
        result[1] = fixed[2];
        result[2] = fixed[2];
        result[3] = x556;
        result[4] = x1067;
        result[5] = x1075;
        result[6] = x1083;
        result[7] = x1091;
        return least;
    }

    /// L, dL/dt, the momenta p and the applied forces.
    std::array<double, 18> energy_terms([[maybe_unused]] const double* q,
            [[maybe_unused]] const double* v, [[maybe_unused]] double t) const {
        const double x19 = q[3];
        std::array<double, 1> sines, cosines;
        routh_math::turn(std::array<double, 1>{x19}, sines, cosines);
        const double x3 = v[0];
        const double x8 = v[1];
        const double x11 = x3 * x3 + x8 * x8;
        const double x14 = v[2];
        const double x17 = x11 + x14 * x14;
        const double x20 = v[3];
        const double x23 = x17 + x20 * x20;
        const double x25 = q[4];
        const double x27 = q[5];
        const double x28 = x27 * x27;
        const double x29 = x25 * x25 + x28;
        const double x30 = q[6];
        const double x31 = x30 * x30;
        const double x32 = q[7];
        const double x34 = x31 + x32 * x32;
        const double x35 = x29 + x34;
        const double x36 = 1.0 / x35;
        const double x55 = v[5];
        const double x57 = v[4];
        const double x60 = x25 * x55 + -x27 * x57;
        const double x61 = v[6];
        const double x63 = v[7];
        const double x66 = x32 * x61 + -x30 * x63;
        const double x67 = x60 + x66;
        const double x68 = x36 * x67;
        const double x73 = 0.5 * x23 + 2.0 * (x68 * x68);
        const double x91 = x25 * x61 + -x30 * x57;
        const double x95 = x27 * x63 + -x32 * x55;
        const double x96 = x91 + x95;
        const double x97 = x36 * x96;
        const double x102 = x73 + 2.0 * (x97 * x97);
        const double x118 = x25 * x63 + -x32 * x57;
        const double x122 = x30 * x55 + -x27 * x61;
        const double x123 = x118 + x122;
        const double x124 = x36 * x123;
        const double x129 = x102 + 2.0 * (x124 * x124);
        const double x134 = x129 + 2.0 * cosines[0];
        const double x137 = x25 * x57 + x27 * x55;
        const double x139 = x137 + x30 * x61;
        const double x141 = x139 + x32 * x63;
        const double x142 = x36 * x141;
        const double x147 = x134 + 2.0 * (x142 * x142);
        const double x233 = x36 * x142;
        const double x244 = x36 * x124;
        const double x259 = x25 * x233 + -x32 * x244;
        const double x266 = x36 * x97;
        const double x281 = x259 + -x30 * x266;
        const double x288 = x36 * x68;
        const double x303 = x281 + -x27 * x288;
        const double x304 = 4.0 * x303;
        const double x254 = x27 * x233 + x30 * x244;
        const double x272 = x254 + -x32 * x266;
        const double x307 = x272 + x25 * x288;
        const double x308 = 4.0 * x307;
        const double x250 = x30 * x233 + -x27 * x244;
        const double x285 = x250 + x25 * x266;
        const double x298 = x285 + x32 * x288;
        const double x299 = 4.0 * x298;
        const double x263 = x32 * x233 + x25 * x244;
        const double x276 = x263 + x27 * x266;
        const double x294 = x276 + -x30 * x288;
        const double x295 = 4.0 * x294;
        const double x174 = std::expm1(x19);
        const double x110 = x28 + x31;
        const double x114 = 1.0 + -2.0 * (x36 * x110);
        const double x183 = x114 * fixed_[0];
        const double x190 = x36 * x183;
        const double x85 = x30 * x32 + x25 * x27;
        const double x86 = x36 * x85;
        const double x186 = x86 * fixed_[0];
        const double x201 = x36 * x186;
        const double x212 = -2.0 * (x32 * x190) + -4.0 * (x30 * x201);
        const double x52 = x27 * x32 + -x25 * x30;
        const double x53 = x36 * x52;
        const double x188 = x53 * fixed_[0];
        const double x216 = x36 * x188;
        const double x227 = x212 + -4.0 * (x27 * x216);
        const double x206 = 2.0 * (x30 * x190) + -4.0 * (x32 * x201);
        const double x230 = x206 + 4.0 * (x25 * x216);
        const double x215 = -2.0 * (x27 * x190) + 4.0 * (x25 * x201);
        const double x224 = x215 + 4.0 * (x32 * x216);
        const double x209 = 2.0 * (x25 * x190) + 4.0 * (x27 * x201);
        const double x221 = x209 + -4.0 * (x30 * x216);
        return {x147, 0.0, x3, x8, x14, x20, x304, x308, x299, x295, fixed_[0], 0.0, 0.0, x174, x227, x230, x224, x221};
    }

    /// The lower triangle of M by columns.
    std::array<double, 36> routh_mass([[maybe_unused]] const double* q,
            [[maybe_unused]] const double* v, [[maybe_unused]] double t) const {
        const double x25 = q[4];
        const double x27 = q[5];
        const double x29 = x25 * x25 + x27 * x27;
        const double x30 = q[6];
        const double x32 = q[7];
        const double x34 = x30 * x30 + x32 * x32;
        const double x35 = x29 + x34;
        const double x36 = 1.0 / x35;
        const double x897 = x25 * x36;
        const double x898 = x36 * x897;
        const double x902 = x25 * x898;
        const double x895 = x32 * x36;
        const double x903 = x36 * x895;
        const double x911 = x32 * x903;
        const double x913 = x902 + x911;
        const double x892 = x30 * x36;
        const double x917 = x36 * x892;
        const double x925 = x30 * x917;
        const double x927 = x913 + x925;
        const double x889 = x27 * x36;
        const double x931 = x36 * x889;
        const double x941 = x27 * x931;
        const double x943 = x927 + x941;
        const double x944 = 4.0 * x943;
        const double x901 = x27 * x898;
        const double x908 = x30 * x903;
        const double x910 = x901 + -x908;
        const double x919 = x32 * x917;
        const double x921 = x910 + x919;
        const double x946 = -x25 * x931;
        const double x947 = x921 + x946;
        const double x948 = 4.0 * x947;
        const double x900 = x30 * x898;
        const double x905 = x27 * x903;
        const double x907 = x900 + x905;
        const double x928 = x25 * x917;
        const double x930 = x907 + -x928;
        const double x937 = x32 * x931;
        const double x939 = x930 + -x937;
        const double x940 = 4.0 * x939;
        const double x899 = x32 * x898;
        const double x914 = x25 * x903;
        const double x916 = x899 + -x914;
        const double x922 = x27 * x917;
        const double x924 = x916 + -x922;
        const double x933 = x30 * x931;
        const double x935 = x924 + x933;
        const double x936 = 4.0 * x935;
        const double x951 = x925 + x941;
        const double x955 = x911 + x951;
        const double x973 = x902 + x955;
        const double x974 = 4.0 * x973;
        const double x949 = x922 + -x933;
        const double x960 = x914 + x949;
        const double x966 = x899 + -x960;
        const double x967 = 4.0 * x966;
        const double x954 = x928 + x937;
        const double x957 = x905 + -x954;
        const double x963 = x900 + x957;
        const double x965 = -4.0 * x963;
        const double x981 = x902 + x951;
        const double x986 = x911 + x981;
        const double x987 = 4.0 * x986;
        const double x952 = x919 + x946;
        const double x978 = x901 + x952;
        const double x983 = x908 + -x978;
        const double x985 = -4.0 * x983;
        const double x996 = x913 + x941;
        const double x1001 = x925 + x996;
        const double x1002 = 4.0 * x1001;
        return {1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, x944, x948, x940, x936, x974, x967, x965, x987, x985, x1002};
    }

    static constexpr bool routh_has_recording = true;

    /// The model as it was recorded. A term's operands are earlier terms.
    template <class Reader>
    static void routh_record(Reader& reader) {
        struct Term { const char* operation; unsigned a, b, c; double number; };
        static const Term terms[] = {
            {"number", 0, 0, 0, 0.0},
            {"number", 0, 0, 0, 1.0},
            {"q", 0, 0, 0, 0.0},
            {"rate", 2, 0, 0, 0.0},
            {"*", 3, 3, 0, 0.0},
            {"q", 0, 0, 0, 1.0},
            {"rate", 5, 0, 0, 0.0},
            {"*", 6, 6, 0, 0.0},
            {"+", 4, 7, 0, 0.0},
            {"q", 0, 0, 0, 2.0},
            {"rate", 9, 0, 0, 0.0},
            {"*", 10, 10, 0, 0.0},
            {"+", 8, 11, 0, 0.0},
            {"q", 0, 0, 0, 3.0},
            {"rate", 13, 0, 0, 0.0},
            {"*", 14, 14, 0, 0.0},
            {"+", 12, 15, 0, 0.0},
            {"scale", 16, 0, 0, 0.5},
            {"q", 0, 0, 0, 4.0},
            {"*", 18, 18, 0, 0.0},
            {"q", 0, 0, 0, 5.0},
            {"*", 20, 20, 0, 0.0},
            {"+", 19, 21, 0, 0.0},
            {"q", 0, 0, 0, 6.0},
            {"*", 23, 23, 0, 0.0},
            {"q", 0, 0, 0, 7.0},
            {"*", 25, 25, 0, 0.0},
            {"+", 24, 26, 0, 0.0},
            {"+", 22, 27, 0, 0.0},
            {"1/", 28, 0, 0, 0.0},
            {"*", 27, 29, 0, 0.0},
            {"scale", 30, 0, 0, -2.0},
            {"+", 1, 31, 0, 0.0},
            {"*", 20, 23, 0, 0.0},
            {"*", 18, 25, 0, 0.0},
            {"+", 33, 34, 0, 0.0},
            {"*", 29, 35, 0, 0.0},
            {"*", 20, 25, 0, 0.0},
            {"*", 18, 23, 0, 0.0},
            {"scale", 38, 0, 0, -1.0},
            {"+", 37, 39, 0, 0.0},
            {"*", 29, 40, 0, 0.0},
            {"rate", 20, 0, 0, 0.0},
            {"*", 18, 42, 0, 0.0},
            {"rate", 18, 0, 0, 0.0},
            {"*", 20, 44, 0, 0.0},
            {"scale", 45, 0, 0, -1.0},
            {"+", 43, 46, 0, 0.0},
            {"rate", 23, 0, 0, 0.0},
            {"*", 25, 48, 0, 0.0},
            {"rate", 25, 0, 0, 0.0},
            {"*", 23, 50, 0, 0.0},
            {"scale", 51, 0, 0, -1.0},
            {"+", 49, 52, 0, 0.0},
            {"+", 47, 53, 0, 0.0},
            {"*", 29, 54, 0, 0.0},
            {"*", 55, 55, 0, 0.0},
            {"scale", 56, 0, 0, 2.0},
            {"+", 17, 57, 0, 0.0},
            {"scale", 34, 0, 0, -1.0},
            {"+", 33, 59, 0, 0.0},
            {"*", 29, 60, 0, 0.0},
            {"+", 21, 26, 0, 0.0},
            {"*", 29, 62, 0, 0.0},
            {"scale", 63, 0, 0, -2.0},
            {"+", 1, 64, 0, 0.0},
            {"*", 23, 25, 0, 0.0},
            {"*", 18, 20, 0, 0.0},
            {"+", 66, 67, 0, 0.0},
            {"*", 29, 68, 0, 0.0},
            {"rate", 23, 0, 0, 0.0},
            {"*", 18, 70, 0, 0.0},
            {"rate", 18, 0, 0, 0.0},
            {"*", 23, 72, 0, 0.0},
            {"scale", 73, 0, 0, -1.0},
            {"+", 71, 74, 0, 0.0},
            {"rate", 25, 0, 0, 0.0},
            {"*", 20, 76, 0, 0.0},
            {"rate", 20, 0, 0, 0.0},
            {"*", 25, 78, 0, 0.0},
            {"scale", 79, 0, 0, -1.0},
            {"+", 77, 80, 0, 0.0},
            {"+", 75, 81, 0, 0.0},
            {"*", 29, 82, 0, 0.0},
            {"*", 83, 83, 0, 0.0},
            {"scale", 84, 0, 0, 2.0},
            {"+", 58, 85, 0, 0.0},
            {"+", 37, 38, 0, 0.0},
            {"*", 29, 87, 0, 0.0},
            {"scale", 67, 0, 0, -1.0},
            {"+", 66, 89, 0, 0.0},
            {"*", 29, 90, 0, 0.0},
            {"+", 21, 24, 0, 0.0},
            {"*", 29, 92, 0, 0.0},
            {"scale", 93, 0, 0, -2.0},
            {"+", 1, 94, 0, 0.0},
            {"rate", 25, 0, 0, 0.0},
            {"*", 18, 96, 0, 0.0},
            {"rate", 18, 0, 0, 0.0},
            {"*", 25, 98, 0, 0.0},
            {"scale", 99, 0, 0, -1.0},
            {"+", 97, 100, 0, 0.0},
            {"rate", 20, 0, 0, 0.0},
            {"*", 23, 102, 0, 0.0},
            {"rate", 23, 0, 0, 0.0},
            {"*", 20, 104, 0, 0.0},
            {"scale", 105, 0, 0, -1.0},
            {"+", 103, 106, 0, 0.0},
            {"+", 101, 107, 0, 0.0},
            {"*", 29, 108, 0, 0.0},
            {"*", 109, 109, 0, 0.0},
            {"scale", 110, 0, 0, 2.0},
            {"+", 86, 111, 0, 0.0},
            {"cos", 13, 0, 0, 0.0},
            {"scale", 113, 0, 0, 2.0},
            {"+", 112, 114, 0, 0.0},
            {"rate", 18, 0, 0, 0.0},
            {"*", 18, 116, 0, 0.0},
            {"rate", 20, 0, 0, 0.0},
            {"*", 20, 118, 0, 0.0},
            {"+", 117, 119, 0, 0.0},
            {"rate", 23, 0, 0, 0.0},
            {"*", 23, 121, 0, 0.0},
            {"+", 120, 122, 0, 0.0},
            {"rate", 25, 0, 0, 0.0},
            {"*", 25, 124, 0, 0.0},
            {"+", 123, 125, 0, 0.0},
            {"*", 29, 126, 0, 0.0},
            {"*", 127, 127, 0, 0.0},
            {"scale", 128, 0, 0, 2.0},
            {"+", 115, 129, 0, 0.0},
            {"parameter", 0, 0, 0, 0.0},
            {"rate", 2, 0, 0, 0.0},
            {"*", 32, 55, 0, 0.0},
            {"scale", 133, 0, 0, 2.0},
            {"*", 61, 83, 0, 0.0},
            {"*", 88, 109, 0, 0.0},
            {"+", 135, 136, 0, 0.0},
            {"scale", 137, 0, 0, 4.0},
            {"+", 134, 138, 0, 0.0},
            {"*", 36, 55, 0, 0.0},
            {"scale", 140, 0, 0, 4.0},
            {"*", 65, 83, 0, 0.0},
            {"scale", 142, 0, 0, 2.0},
            {"*", 91, 109, 0, 0.0},
            {"scale", 144, 0, 0, 4.0},
            {"+", 143, 145, 0, 0.0},
            {"+", 141, 146, 0, 0.0},
            {"*", 41, 55, 0, 0.0},
            {"scale", 148, 0, 0, 4.0},
            {"*", 69, 83, 0, 0.0},
            {"scale", 150, 0, 0, 4.0},
            {"*", 95, 109, 0, 0.0},
            {"scale", 152, 0, 0, 2.0},
            {"+", 151, 153, 0, 0.0},
            {"+", 149, 154, 0, 0.0},
            {"expm1", 13, 0, 0, 0.0},
            {"rate", 13, 0, 0, 0.0},
            {"scale", 5, 0, 0, -1.0},
            {"+", 2, 158, 0, 0.0},
            {"rate", 9, 0, 0, 0.0},
            {"rate", 5, 0, 0, 0.0},
            {"scale", 161, 0, 0, -1.0},
            {"+", 160, 162, 0, 0.0},
        };
        for (const Term& term : terms) {
            reader.term(term.operation, term.a, term.b, term.c, term.number);
        }
        reader.lagrangian(130);
        reader.load(131, 132);
        reader.load(0, 0);
        reader.load(0, 0);
        reader.load(0, 139);
        reader.load(0, 147);
        reader.load(131, 155);
        reader.load(156, 157);
        reader.load(0, 0);
        reader.load(0, 0);
        reader.holonomic(159, "constraint", "", nullptr);
        reader.nonholonomic(163, "constraint", "", nullptr);
        reader.attitude("ball", 4, 0);
    }

private:
    static double truth(bool holds, double a, double b) {
        return std::isunordered(a, b) ? a + b : static_cast<double>(holds);
    }
    static double sign(double a) { return truth(a > 0, a, 0) - truth(a < 0, a, 0); }
    static double quotient(double a, double b) { return a == 0 ? 0 : a / b; }
    static double select(double a, double b, double c) { return std::isnan(a) ? a : a != 0 ? b : c; }

    struct routh_math {
        template <class Function, class... Operands>
        static double each(Function function, Operands... operands) { return function(operands...); }

        /// Sines and cosines by Cody and Waite's reduction and Taylor's series. The loop has no
        /// branch, so that it is vectorised.
        template <std::size_t Count>
        static void turn(const std::array<double, Count>& angles, std::array<double, Count>& sines,
                         std::array<double, Count>& cosines) {
            bool are_small = true;
            for (const double angle : angles) {
                are_small &= std::abs(angle) < 1e6;
            }
            if (!are_small) {
                for (std::size_t i = 0; i < Count; ++i) {
                    sines[i] = std::sin(angles[i]);
                    cosines[i] = std::cos(angles[i]);
                }
                return;
            }
            for (std::size_t i = 0; i < Count; ++i) {
                const double angle = angles[i];
                const int whole = static_cast<int>(angle * 0.6366197723675814 + std::copysign(0.5, angle));
                const double k = whole;
                const double r = angle - k * 0x1.921fb544p0 - k * 0x1.0b4611a6p-34 - k * 0x1.3198a2e037073p-69;
                const double r2 = r * r, r4 = r2 * r2, r8 = r4 * r4;
                const double odd = (r2 * (1.0 / 120) - 1.0 / 6) + r4 * (r2 * (1.0 / 362880) - 1.0 / 5040) +
                    r8 * ((r2 * (1.0 / 6227020800) - 1.0 / 39916800) +
                          r4 * (r2 * (1.0 / 355687428096000) - 1.0 / 1307674368000));
                const double even = (r2 * (1.0 / 24) - 0.5) + r4 * (r2 * (1.0 / 40320) - 1.0 / 720) +
                    r8 * ((r2 * (1.0 / 479001600) - 1.0 / 3628800) +
                          r4 * (r2 * (1.0 / 20922789888000) - 1.0 / 87178291200));
                const double sine = r + r * r2 * odd, cosine = 1 + r2 * even;
                const double along = (1 - (whole & 1)) * (1 - (whole & 2));
                const double across = (whole & 1) * (1 - (whole & 2));
                sines[i] = sine * along + cosine * across;
                cosines[i] = cosine * along - sine * across;
            }
        }
    };

    static void require(bool holds, const char* message) {
        if (!holds) {
            throw std::invalid_argument(message);
        }
    }

    static std::size_t place_of(const std::string& name) {
        for (std::size_t place = 0; place < parameter_names().size(); ++place) {
            if (parameter_names()[place] == name) {
                return place;
            }
        }
        throw std::invalid_argument("there is no parameter \"" + name + "\"; see parameter_names()");
    }

    void bind() {
        const double x148 = parameters_[0];
        const double x1179 = 0.3333333333333333 * x148;
        const double x1190 = 0.33333333333333337 * x148;
        fixed_[0] = x148;
        fixed_[2] = x1179;
        fixed_[1] = x1190;
    }

    [[maybe_unused]] std::array<double, 1> parameters_{1.0};
    [[maybe_unused]] std::array<double, 3> fixed_{};
};

// NOLINTEND
