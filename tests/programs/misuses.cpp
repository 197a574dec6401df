// With MISUSE each of these must fail to compile, with a message that gives the remedy.

#include <routh/expression/expr.hpp>
#include <routh/integrate/event.hpp>

int main() {
    const routh::Expr x = routh::parameter("x", 1);
#ifdef MISUSE
    if (x > 0) {
        return 1;
    }
    const routh::Event below{.when = [](const auto& state, double) { return state.q[0] < 0; }};
#endif
    return x.constant() ? 1 : 0;
}
