#include "support/mechanisms.hpp"

#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>

namespace test {
namespace {

namespace inside = routh::detail;

/// The range-space method, for a diagonal M and one constraint: λ = −(bias + G M⁻¹ load)/G M⁻¹Gᵀ.
class OneRow final : public inside::Factorisation {
public:
    explicit OneRow(int* solves) : solves_(solves) {}

    void factor(const inside::ConstraintTerms<>& /*terms*/, const inside::Flags& /*holds*/,
                inside::Metric /*metric*/) override {}

    void solve(const inside::ConstraintTerms<>& terms, const Vector& load, const double* bias,
               bool /*is_motion*/, Vector& x, Vector& multipliers) override {
        ++*solves_;
        const Vector yield = terms.slopes.cwiseQuotient(terms.masses);
        multipliers = column({-(bias[0] + yield.dot(load)) / terms.along(0, yield)});
        x = load.cwiseQuotient(terms.masses) + multipliers[0] * yield;
    }

    double pick_rows(const inside::ConstraintTerms<>& /*terms*/, const inside::Flags& /*chosen*/,
                     double /*threshold*/) override {
        return 0;
    }

    void closing_step(const inside::ConstraintTerms<>& terms, Vector& step) override {
        Vector unused;
        solve(terms, Vector::Zero(terms.size()), terms.gaps.data(), false, step, unused);
    }

    inside::Rank rank() const override { return inside::Rank::regular; }
    const std::vector<Eigen::Index>& picked_rows() const override { return only_row_; }
    const std::vector<Eigen::Index>& redundant_rows() const override { return none_; }
    Matrix self_stresses() const override { return {}; }

private:
    int* solves_;
    std::vector<Eigen::Index> only_row_{0};
    std::vector<Eigen::Index> none_;
};

TEST_CASE("the constraint solver takes another factorisation, and so do its copies") {
    routh::Mechanism<> parts(2);
    const std::vector<Expr> q = parts.coordinates();
    const Nonlinear pendulum = parts.add_particle(2, {q[0], q[1]})
                                   .add_rod({0, 0}, {q[0], q[1]}, 1)
                                   .set_gravity({0, -10})
                                   .build();
    int solves = 0;
    inside::ConstrainedMotion<> original;
    original.use(OneRow(&solves));
    inside::ConstrainedMotion<> motion = original;

    // Off the circle, and with a radial rate, both of which the projection takes out.
    const State state{column({0.66, -0.88}), column({2.4 + 0.6, 1.8 - 0.8})};
    motion.begin(inside::dynamics_of(pendulum), {state.q.data(), state.v.data(), 0});
    inside::ContactState contacts;
    contacts.reset(inside::dynamics_of(pendulum).description());
    motion.project(contacts.holds);
    motion.follow(contacts);
    CHECK(solves >= 3);
    CHECK(gap(motion.q, column({0.6, -0.8})) < 1e-14);
    CHECK(gap(motion.v, column({2.4, 1.8})) < 1e-14);
    // The tension is m (g cos θ + v²/l) = 2 (8 + 9).
    CHECK(gap(motion.multipliers[0], 34) < 1e-12);
    CHECK(gap(motion.x, column({-0.6 * 17, 0.8 * 17 - 10})) < 1e-12);
}

} // namespace
} // namespace test
