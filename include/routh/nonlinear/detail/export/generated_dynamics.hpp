#pragma once

#include <routh/core/system.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/nonlinear/detail/export/recording_reader.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <memory>
#include <string>
#include <utility>
#include <vector>

// How the rest of the library sees a generated class that `CarriesRecording`.

namespace routh::detail {

/// The recorded system of a generated class. Its accelerations are the class's own where that
/// vouches for them, and the engine does all else: projection, losses of rank, and errors.
template <class System>
class GeneratedDynamics : public Dynamics {
public:
    GeneratedDynamics(const System& system, std::vector<double> values)
        : Dynamics({recorded_model(),
                    std::move(values),
                    system.names(),
                    {},
                    system.breakpoints(),
                    &accelerate_unconstrained<Eigen::Dynamic>}),
          system_(system), by_engine_(std::exchange(accelerate_, &by_class)) {}

    /// Each thread keeps its last one, since binding the parameters takes many evaluations' time.
    static std::shared_ptr<const GeneratedDynamics> of(const System& system) {
        thread_local std::shared_ptr<const GeneratedDynamics> last;
        std::vector<double> values = parameters_of(system);
        if (!last || last->parameters != values) {
            last = std::make_shared<const GeneratedDynamics>(system, std::move(values));
        }
        return last;
    }

    void accelerate_by_engine(const double* q, const double* v, double time, double* result) const {
        by_engine_(*this, q, v, time, result);
    }

private:
    static std::vector<double> parameters_of(const System& system) {
        std::vector<double> values;
        values.reserve(system.parameter_names().size());
        for (const std::string& name : system.parameter_names()) {
            values.push_back(system.parameter(name));
        }
        return values;
    }

    static const std::shared_ptr<const Model>& recorded_model() {
        static const std::shared_ptr<const Model> recorded = [] {
            RecordingReader<> reader(System::size_at_compile_time, System::parameter_names(),
                                     parameters_of(System()));
            System::routh_record(reader);
            return reader.finish();
        }();
        return recorded;
    }

    static void by_class(const Dynamics& dynamics, const double* q, const double* v, double time,
                         double* result) {
        const auto& own = static_cast<const GeneratedDynamics&>(dynamics);
        if (!own.system_.accelerate(q, v, time, result)) {
            own.accelerate_by_engine(q, v, time, result);
        }
    }

    System system_;
    Accelerate by_engine_;
};

template <CarriesRecording System>
Lagrangian<> recorded_system(const System& system) {
    return NonlinearAccess::make(GeneratedDynamics<System>::of(system));
}

template <CarriesRecording System>
struct RecordedSolve<System> {
    static void accelerate(const System& system, const double* q, const double* v, double time,
                           double* result) {
        GeneratedDynamics<System>::of(system)->accelerate_by_engine(q, v, time, result);
    }
};

template <CarriesRecording System>
struct SimulatedAs<System> {
    using Type = Lagrangian<>;
    static Type of(const System& system) { return recorded_system(system); }
};

} // namespace routh::detail
